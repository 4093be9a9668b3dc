# localdost on PostgreSQL. Settings go in a file named .env: see docs/operations.md.
services:
  localdost:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 20s
    ports: ["127.0.0.1:8000:8000"]
    env_file: .env
    environment:
      DATABASE_URL: postgres://localdost:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}@database/localdost
    volumes: ["data:/data"]
    # Docker's defaults forbid the namespaces that the test sandbox makes. Without these three lines the
    # container is tighter, and tests are reported as not run. An Ubuntu 24.04 host also needs a setting of
    # its own: see docs/operations.md.
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    depends_on:
      database: { condition: service_healthy }

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: localdost
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "localdost"]
      interval: 5s
      retries: 20

volumes:
  data:
  database:
