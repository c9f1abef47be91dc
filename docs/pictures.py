#!/usr/bin/env python3
"""Photograph the real app: run it in tmux, press keys, and draw the screen as a PNG or a GIF.

    docs/pictures.py                        every picture in docs/images, from the demo
    docs/pictures.py --size 80x24 --light 2 @a.png '?' @b.png

A step is one of these:

    KEY                 press a key, by its name in tmux
    =TEXT               type the text
    ~SECONDS            wait
    !COMMAND            put a command to the demo's enforcer through the hook; it is never run
    @FILE.png           save the screen
    +SECONDS CAPTION    add the screen to a film, for that long
    @FILE.gif           save the film

Needs Go, tmux, Pillow, and the fonts DejaVu Sans Mono, Noto Sans CJK and Noto Color Emoji.
"""

import argparse
import contextlib
import functools
import json
import os
import re
import subprocess
import tempfile
import time
import unicodedata
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

REPO = Path(__file__).resolve().parent.parent
PUSH = "!git push origin main"
DRAFT = ["0", "d", "y", "~6"]
TOUR = [
    "~5", "+3 It opens on what has happened since your last visit.",
    *DRAFT, "+3.5 Press 0: a week of the agent's logs, as a few cards.",
    "x", "+3.5 x dismisses a card, and a keeps it in MEMORY.md.",
    "a", "+3.5 Each card shows the line of the log that it came from.",
    "~5", PUSH, "+2.5 Meanwhile the agent tries to push, and has to wait.",
    "2", "+4 Press 2 to see what it asks.",
    "a", "7", "+4 One key lets it go on, and 7 shows what it did all day.",
    "@tour.gif",
]
# Each is one run of the demo: the terminal's size, whether it is light, and the steps.
MANUAL = [
    ("96x24", False, TOUR),
    ("96x20", False, ["0", "j", "~5", "@digest.png", PUSH, "2", "@question.png"]),
]

FONT_SIZE, CELL_W, CELL_H, MARGIN = 20, 12, 25, 18
# The terminal's own background and text.
DARK, LIGHT = ("#17141f", "#ebe4d8"), ("#fcf8f0", "#30283b")
ANSI = ("#000000 #cd3131 #0dbc79 #e5e510 #2472c8 #bc3fbc #11a8cd #e5e5e5 "
        "#666666 #f14c4c #23d18b #f5f543 #3b8eea #d670d6 #29b8db #ffffff").split()


@functools.cache
def font(pattern, size=FONT_SIZE):
    path = subprocess.check_output(["fc-match", "-f", "%{file}", pattern], text=True)
    return ImageFont.truetype(path, size)


def indexed(n):
    if n < 16:
        return ANSI[n]
    if n >= 232:
        return (8 + 10 * (n - 232),) * 3
    return tuple(level and 55 + 40 * level for level in ((n - 16) // 36, (n - 16) // 6 % 6, (n - 16) % 6))


def restyle(style, parameters):
    codes = iter(int(code.split(":")[0] or 0) for code in parameters.split(";"))
    flags = {1: "bold", 3: "italic", 4: "underline", 7: "reverse"}
    for code in codes:
        layer = "bg" if code // 10 in (4, 10) else "fg"
        if code == 0:
            style.clear()
        elif code in flags:
            style[flags[code]] = True
        elif code in (22, 23, 24, 27):
            style.pop(flags.get(code - 20, "bold"), None)
        elif code in (38, 48):
            style[layer] = indexed(next(codes)) if next(codes) == 5 else (next(codes), next(codes), next(codes))
        elif code in (39, 49):
            style.pop(layer, None)
        elif code // 10 in (3, 4, 9, 10):
            style[layer] = ANSI[code % 10 + (8 if code >= 90 else 0)]


def cells(capture):
    """Yield (column, row, character, width, style) from tmux's capture."""
    style = {}
    for row, line in enumerate(capture.split("\n")):
        column = 0
        for parameters, char in re.findall(r"\x1b\[([0-9;:]*)m|(.)", line):
            if not char:
                restyle(style, parameters)
            elif unicodedata.category(char) not in ("Mn", "Cf"):
                width = 2 if unicodedata.east_asian_width(char) in "WF" else 1
                yield column, row, char, width, dict(style)
                column += width


def draw_rule(pen, char, x, y, colour):
    """Draw box characters as lines, as terminals do, so that they join up."""
    cx, cy, right, bottom, r = x + CELL_W // 2, y + CELL_H // 2, x + CELL_W - 1, y + CELL_H - 1, CELL_W // 2
    bars = {"─": (x, cy, right, cy), "━": (x, cy - 1, right, cy + 2), "│": (cx, y, cx, bottom),
            "┃": (cx - 1, y, cx + 2, bottom), "▌": (x, y, cx - 1, bottom), "█": (x, y, right, bottom)}
    corners = {"╭": (1, 1, 180), "╮": (-1, 1, 270), "╯": (-1, -1, 0), "╰": (1, -1, 90)}
    for eighths, block in enumerate("▁▂▃▄▅▆▇", 1):
        bars[block] = (x, bottom - CELL_H * eighths // 8, right, bottom)
    if char in bars:
        pen.rectangle(bars[char], fill=colour)
    elif char in corners:
        dx, dy, angle = corners[char]
        ox, oy = cx + dx * r, cy + dy * r
        pen.arc((ox - r, oy - r, ox + r, oy + r), angle, angle + 90, fill=colour)
        pen.line((cx, oy, cx, bottom if dy > 0 else y), fill=colour)
    return char in bars or char in corners


def draw_emoji(image, char, x, y):
    # The font holds bitmaps of one size only.
    glyph = Image.new("RGBA", (136, 128))
    ImageDraw.Draw(glyph).text((0, 0), char, font=font("Noto Color Emoji", 109), embedded_color=True)
    glyph = glyph.resize((2 * CELL_W, CELL_H - 2), Image.LANCZOS)
    image.paste(glyph, (x, y + 1), glyph)


def draw(capture, columns, rows, background, foreground):
    image = Image.new("RGB", (columns * CELL_W + 2 * MARGIN, rows * CELL_H + 2 * MARGIN), background)
    pen = ImageDraw.Draw(image)
    for column, row, char, width, style in cells(capture):
        x, y = MARGIN + column * CELL_W, MARGIN + row * CELL_H
        fg, bg = style.get("fg", foreground), style.get("bg", background)
        if style.get("reverse"):
            fg, bg = bg, fg
        if bg != background:
            pen.rectangle((x, y, x + width * CELL_W - 1, y + CELL_H - 1), fill=bg)
        if style.get("underline"):
            pen.line((x, y + CELL_H - 3, x + width * CELL_W - 1, y + CELL_H - 3), fill=fg)
        if width == 2 and (ord(char) >= 0x1F000 or ord(char) < 0x2E80):
            draw_emoji(image, char, x, y)
        elif char != " " and not draw_rule(pen, char, x, y, fg):
            face = "Noto Sans CJK SC" if width == 2 else "DejaVu Sans Mono"
            face += ":bold" * style.get("bold", 0) + ":oblique" * style.get("italic", 0)
            pen.text((x + width * CELL_W / 2, y + CELL_H - 6), char, font=font(f"{face}:charset={ord(char):x}"), fill=fg, anchor="ms")
    return image


def captioned(image, caption):
    """Return the image with a strip of text below it."""
    height = 2 * CELL_H + MARGIN
    framed = Image.new("RGB", (image.width, image.height + height), LIGHT[0])
    framed.paste(image)
    centre = (image.width / 2, image.height + height / 2)
    ImageDraw.Draw(framed).text(centre, caption, font=font("DejaVu Sans Mono:bold"), fill=LIGHT[1], anchor="mm")
    return framed


def paletted(image):
    return image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)


def save_film(frames, path):
    """With one palette for all frames, a GIF stores only what changes."""
    width, height = frames[0][0].size
    reel = Image.new("RGB", (width, height * len(frames)))
    for i, (image, _) in enumerate(frames):
        reel.paste(image, (0, i * height))
    reel = paletted(reel)
    first, *rest = [reel.crop((0, i * height, width, (i + 1) * height)) for i in range(len(frames))]
    durations = [round(1000 * seconds) for _, seconds in frames]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)


class Terminal:
    """A tmux server of its own, with a throwaway home."""

    def __init__(self, home, size, light, theme):
        self.home = Path(home)
        self.columns, self.rows = map(int, size.split("x"))
        self.background, self.foreground = LIGHT if light else DARK
        self.env = {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home, "LANG": "C.UTF-8",
                    "COLORTERM": "truecolor", "FAMILIAR_THEME": theme}
        self.screen = ""
        self.hooks = []

    def tmux(self, *arguments):
        argv = ["tmux", "-u", "-S", self.home / "tmux", *arguments]
        return subprocess.check_output(argv, env=self.env, cwd=self.home, text=True)

    def start(self, command):
        # tmux answers the app's question about the background from window-style.
        # The app keeps to 256 colours when it sees that it is in tmux.
        self.tmux("-f", "/dev/null", "start-server", ";",
                  "set", "-g", "status", "off", ";",
                  "set", "-s", "escape-time", "0", ";",
                  "set", "-g", "window-style", f"bg={self.background},fg={self.foreground}", ";",
                  "set", "-g", "remain-on-exit", "on", ";",
                  "new-session", "-d", "-x", str(self.columns), "-y", str(self.rows),
                  f"exec env -u TMUX TERM=xterm-256color {command}")

    def close(self):
        for hook in self.hooks:
            hook.kill()
            hook.wait()
        self.tmux("send-keys", "C-c", "C-c")
        time.sleep(0.5)
        self.tmux("kill-server")

    def settle(self):
        """Wait until the screen has content and has stopped changing."""
        last = None
        for _ in range(100):
            time.sleep(0.6)  # keys any closer would be taken for typing
            self.screen = self.tmux("capture-pane", "-e", "-p", "-N")
            if self.screen == last and "╭" in self.screen and "onnecting…" not in self.screen:
                return
            last = self.screen

    def picture(self):
        paint = self.tmux("display", "-p", "#{pane_bg}").strip()
        background = paint if paint.startswith("#") else self.background
        return draw(self.screen, self.columns, self.rows, background, self.foreground)

    def ask(self, command):
        """Start the hook as Claude Code would before a command, and leave it waiting."""
        socket = next(self.home.glob("familiar-demo-*/**/agent/sock"))
        call = {"hook_event_name": "PreToolUse", "session_id": "website", "cwd": "/home/noor/website",
                "tool_name": "Bash", "tool_input": {"command": command}}
        hook = subprocess.Popen(["familiar-hook", "claude", "--socket", socket, "--wait", "570"],
                                stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=self.env, text=True)
        json.dump(call, hook.stdin)
        hook.stdin.close()
        self.hooks.append(hook)

    def act(self, step):
        if step.startswith("~"):
            time.sleep(float(step[1:]))
        elif step.startswith("!") and step != "!":
            self.ask(step[1:])
        elif step.startswith("="):
            self.tmux("send-keys", "-l", step[1:])
        else:
            self.tmux("send-keys", step)
        self.settle()


def photograph(command, size, light, theme, steps, folder):
    frames = []
    with tempfile.TemporaryDirectory() as home, contextlib.closing(Terminal(home, size, light, theme)) as terminal:
        terminal.start(command)
        terminal.settle()
        for step in steps:
            if frame := re.fullmatch(r"\+([\d.]+) (.*)", step):
                frames.append((captioned(terminal.picture(), frame[2]), float(frame[1])))
            elif not step.startswith("@"):
                terminal.act(step)
            elif step.endswith(".gif"):
                save_film(frames, folder / step[1:])
            else:
                paletted(terminal.picture()).save(folder / step[1:], optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", default="112x34")
    parser.add_argument("--light", action="store_true", help="use a terminal with a light background")
    parser.add_argument("--theme", default="")
    parser.add_argument("--command", help="what to run; by default the demo, freshly built")
    parser.add_argument("steps", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as programs:
        command = options.command
        if not command:
            subprocess.check_call(["go", "build", "-o", programs + "/", "./cmd/..."], cwd=REPO)
            os.environ["PATH"] = programs + os.pathsep + os.environ["PATH"]
            command = "familiar tui --demo"
        if options.steps:
            photograph(command, options.size, options.light, options.theme, options.steps, Path.cwd())
            return
        images = REPO / "docs" / "images"
        images.mkdir(exist_ok=True)
        for size, light, steps in MANUAL:
            photograph(command, size, light, options.theme, steps, images)


if __name__ == "__main__":
    main()
