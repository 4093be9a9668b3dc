FROM python:3.13-slim

# Node and the compiler are for the reviewed projects' tests. Add whatever else yours need.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        bubblewrap build-essential chromium ffmpeg git openssh-client pkg-config \
    && rm -rf /var/lib/apt/lists/*
COPY --from=node:24-slim /usr/local/bin/node /usr/local/bin/
COPY --from=node:24-slim /usr/local/include/node /usr/local/include/node
COPY --from=node:24-slim /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN for name in npm npx; do ln -s ../lib/node_modules/npm/bin/$name-cli.js /usr/local/bin/$name; done \
    && npm --version

COPY requirements.lock /source/
RUN pip install --no-cache-dir --no-deps -r /source/requirements.lock
COPY . /source
RUN pip install --no-cache-dir --no-build-isolation '/source[postgres,redis,s3]' \
    && useradd --create-home --uid 1000 localdost \
    && install -d -o localdost -m 700 /data

USER localdost
ENV LOCALDOST_HOME=/data LOCALDOST_LOG_LEVEL=info
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
CMD ["localdost", "serve", "--host", "0.0.0.0", "--port", "8000"]
