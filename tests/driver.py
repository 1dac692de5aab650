"""Driving the browser by its keys. Each step waits until the app is idle, never for a time."""

import asyncio
from contextlib import contextmanager
from unittest.mock import patch

from textual import events
from textual._compositor import Compositor
from textual.keys import _character_to_key, key_to_character

from memtend.tui.app import MemtendApp
from memtend.tui.rows import Rows


async def send(pilot, *keys):
    """A name such as `enter` is a key. Anything after `=` is typed. They all arrive at once."""
    app = pilot.app
    await app.idle()
    for key in keys:
        for name in key[1:] if key.startswith("=") else [key]:
            character = name if len(name) == 1 else key_to_character(name)
            name = "space" if name == " " else _character_to_key(name) if len(name) == 1 else name
            app.post_message(events.Key(name, character))
    await app.idle()
    await pilot.pause(0)


class Driver:
    def __init__(self, run, pilot):
        self.run, self.pilot, self.app = run, pilot, pilot.app
        self.browser = getattr(pilot.app, "browser", None)

    def press(self, *keys):
        self.run(send(self.pilot, *keys))
        return self

    def go_to(self, query):
        """Search, and open the best hit in the entry pane."""
        return self.press("/", "=" + query, "enter", "enter")

    def click(self, words, times=1):
        """Click where these words first stand on the screen."""
        y, line = next(pair for pair in enumerate(self.screen.split("\n")) if words in pair[1])
        self.run(self.pilot.click(offset=(line.index(words), y), times=times))
        return self.press()

    def sweep(self):
        """Do what the watcher does when a file has changed."""
        self.app.call_later(self.browser.jobs.sweep)
        return self.press()

    @property
    def fact(self):
        return self.browser.entry.fact.text

    @property
    def done(self):
        """How many questions the review on show has settled."""
        return self.app.screen._review.settled.total()

    @property
    def screen(self):
        async def painted():
            await self.pilot.pause()
            strips = self.app.screen._compositor.render_strips()
            return "\n".join(strip.text for strip in strips)

        return self.run(painted())

    @property
    def toast(self):
        self.run(self.pilot.pause())
        return "\n".join(note.message for note in self.app._notifications)


def draw_rows_only(compositor, **options):
    """In place of a paint that nobody would see, which is a third of a test's time."""
    for widget in compositor.visible_widgets:
        if isinstance(widget, Rows):
            widget._lay_out()


@contextmanager
def driving(broker, size=(120, 36), *, counts=False):
    """The header's count takes a whole review after each write, so it is made only on request."""
    app = MemtendApp(broker, "~/memory", watch=False)
    if not counts:
        app.browser.jobs._count_questions = lambda: 0
    with running(app, size) as driver:
        yield driver


@contextmanager
def running(app, size=(120, 36)):
    with asyncio.Runner() as runner, patch.object(Compositor, "render_update", draw_rows_only):
        session = app.run_test(size=size, notifications=True)

        def run(work):
            return runner.run(asyncio.wait_for(work, 20))

        driver = Driver(run, runner.run(session.__aenter__()))
        try:
            yield driver.press()
        finally:
            runner.run(session.__aexit__(None, None, None))
