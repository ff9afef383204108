"""A trace as lines of text."""

from cspkit.model.display import counted
from cspkit.teach.playback.narration import Story
from cspkit.teach.recorders.recording import Recording

DEEPEST_INDENT = 30


def as_text(recording: Recording) -> str:
    lines = [": ".join(filter(None, [recording.title, recording.settings]))]
    story, depth = Story(recording), 0
    for step in story.steps():
        depth = depth if step.depth is None else step.depth
        lines.append("  " * min(depth, DEEPEST_INDENT) + step.sentence)
        depth += step.is_node
    work = [counted(recording.stats.nodes - story.unchosen, "node")]
    work += [f"{counted(story.unchosen, 'given')} set"] * bool(story.unchosen and story.givens)
    work += [counted(recording.stats.checks, "check")] * bool(recording.stats.checks)
    return "\n".join([*lines, f"{recording.ending} ({', '.join(work)})", ""])
