"""`make recall DATA=locomo.json`: how often a question's evidence is among the first five hits.

The data is LoCoMo (Maharana et al., 2024; CC BY-NC 4.0), which is not part of this project.
All conversations go in one store, with a note for each session.
"""

import argparse
import json
import os
import re
import tempfile
from pathlib import Path
from statistics import mean

from memtend.core import Broker

UNANSWERABLE = 5  # The category of questions that have no answer in the conversation.


def notes(sample):
    talk = sample["conversation"]
    for key, turns in talk.items():
        if re.fullmatch(r"session_\d+", key):
            title = f"# {talk['speaker_a']} and {talk['speaker_b']}, {talk[f'{key}_date_time']}"
            yield f"{sample['sample_id']}/{key}.md", "\n".join([title, "", *map(line, turns), ""])


def line(turn):
    photo = f" (photo: {turn['blip_caption']})" if turn.get("blip_caption") else ""
    return " ".join(f"- {turn['speaker']}: {turn['text']}{photo}".split())


def questions(sample):
    """Each question that can be scored, with the notes that hold its evidence."""
    paths = dict(notes(sample)).keys()
    for asked in sample["qa"]:
        sessions = re.findall(r"D(\d+):\d+", " ".join(asked.get("evidence", [])))
        gold = {f"{sample['sample_id']}/session_{n}.md" for n in sessions} & paths
        if gold and asked["category"] != UNANSWERABLE:
            yield asked["question"], gold


def recalls(broker, sample, **options):
    for question, gold in questions(sample):
        hits = broker.search(question, 5, refresh=False, **options)
        yield len(gold & {hit.path for hit in hits}) / len(gold)


def main(samples, scratch, **options):
    os.environ["MEMTEND_HOME"] = str(scratch / "home")
    for path, text in (note for sample in samples for note in notes(sample)):
        file = scratch / "store" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
    with Broker.open(scratch / "store", "plain") as broker:
        scores = {one["sample_id"]: list(recalls(broker, one, **options)) for one in samples}
    scores["all"] = [score for own in scores.values() for score in own]
    for name, own in scores.items():
        print(f"{name:<10}{len(own):>5} questions   recall@5 {mean(own):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="LoCoMo's JSON file, or some of its conversations")
    parser.add_argument("--semantic", action="store_true", help="search by meaning too")
    arguments = parser.parse_args()
    options = {"semantic": True} if arguments.semantic else {}
    with tempfile.TemporaryDirectory() as folder:
        main(json.loads(arguments.data.read_bytes()), Path(folder), **options)
