"""A program in a pseudo-terminal, timed by what it paints. POSIX only."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time


class Terminal:
    def __init__(self, command, env):
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 140, 0, 0))
        self.since = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=child, stdout=child, stderr=child, env=env)
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        os.write(self.fd, b"\x03")
        try:
            while select.select([self.fd], [], [], 5)[0] and os.read(self.fd, 65536):
                pass
        except OSError:  # It has quit.
            pass
        self.process.kill()
        self.process.wait()
        os.close(self.fd)

    def press(self, keys):
        self.since = time.perf_counter()
        os.write(self.fd, keys.encode())

    def until(self, text, timeout=120):
        """Seconds from the start, or the last key, until this text is painted."""
        seen = b""
        while text.encode() not in seen:
            if not select.select([self.fd], [], [], timeout)[0]:
                raise TimeoutError(f"{text!r} was never painted")
            seen = seen[-200:] + os.read(self.fd, 65536)
        return time.perf_counter() - self.since

    def drain(self, seconds):
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.fd], [], [], left)[0]:
                os.read(self.fd, 65536)
