"""Writes the status with which an app answers at its address, after its redirects to itself."""

import sys
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit, urlunsplit

MAX_REDIRECTS = 10

if __name__ == "__main__":
    url, output = sys.argv[1:]
    host = urlsplit(url).netloc
    for _ in range(MAX_REDIRECTS):
        connection = HTTPConnection(host)
        connection.request(
            "GET", urlunsplit(("", "", *urlsplit(url)[2:])), headers={"Accept": "text/html,*/*"}
        )
        answer = connection.getresponse()
        connection.close()
        url = urljoin(url, answer.getheader("Location", ""))
        if answer.status // 100 != 3 or urlsplit(url)[:2] != ("http", host):
            break
    with open(output, "w") as file:
        file.write(str(answer.status))
