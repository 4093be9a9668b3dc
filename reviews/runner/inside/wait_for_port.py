"""Ends once something listens on the loopback port that it is given."""

import socket
import sys
import time

if __name__ == "__main__":
    while True:
        try:
            socket.create_connection(("localhost", int(sys.argv[1])), timeout=2).close()
            break
        except OSError:
            time.sleep(0.05)
