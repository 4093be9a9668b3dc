"""An SMTP server that accepts every message and saves it as a numbered .eml file."""

import itertools
import os
import socketserver
import sys

numbers = itertools.count(1)


class Conversation(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        self.reply("220 localhost")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"DATA":
                self.reply("354 Go on")
                self.save()
            replies = {b"EHLO": "250-localhost\r\n250 AUTH PLAIN", b"AUTH": "235 OK", b"QUIT": "221 Bye"}
            self.reply(replies.get(verb, "250 OK"))
            if verb == b"QUIT":
                return

    def reply(self, text: str) -> None:
        self.wfile.write(text.encode() + b"\r\n")

    def save(self) -> None:
        lines = itertools.takewhile(lambda line: line != b".\r\n", self.rfile)
        message = b"".join(line[1:] if line.startswith(b".") else line for line in lines)
        with open(os.path.join(sys.argv[2], f"{next(numbers):05}.eml"), "wb") as file:
            file.write(message)


if __name__ == "__main__":
    socketserver.ThreadingTCPServer(("127.0.0.1", int(sys.argv[1])), Conversation).serve_forever()
