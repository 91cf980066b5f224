"""A loopback mail server that can refuse."""

import email
import email.policy
import socketserver
import threading


class MailServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.greeting, self.refusals, self.received = "220 ready", {}, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class _Conversation(socketserver.StreamRequestHandler):
    def say(self, line):
        self.wfile.write(f"{line}\r\n".encode())

    def handle(self):
        self.say(self.server.greeting)
        for line in map(bytes.decode, self.rfile):
            verb, reply = line[:4].upper(), "250 ok"
            if verb == "RCPT":
                reply = self.server.refusals.get(line.split("<")[1].split(">")[0], reply)
            elif verb == "DATA":
                self.say("354 go on")
                sent = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(
                    email.message_from_bytes(sent, policy=email.policy.default)
                )
            elif verb == "QUIT":
                reply = "221 bye"
            self.say(reply)
