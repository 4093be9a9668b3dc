"""Scenarios for a person, as Markdown: cases of a test plan, and charters."""

from typing import Literal

from reviews.engine.drafts.records import Scenario
from reviews.render.escape import code, for_export, prose

PageKind = Literal["test_plan", "charter"]
MINUTES = 30
MINUTES_PER_RISK = 15
MAX_MINUTES = 90


def page_kind(scenario: Scenario) -> PageKind:
    return "charter" if scenario.type == "exploratory" else "test_plan"


def page_section(scenario: Scenario, commit: str) -> str:
    steps = "\n".join(f"{number}. {prose(step)}" for number, step in enumerate(scenario.steps, 1))
    risks = "\n".join(f"- {prose(risk)}" for risk in scenario.risks)
    area = prose(scenario.area) or ", ".join(map(code, scenario.files[:3]))
    build = f"The application runs at commit {code(commit[:7])}."
    if page_kind(scenario) == "charter":
        parts = {
            "Mission": prose(scenario.expected) or prose(scenario.title),
            "Area": area,
            "Time box": f"{min(MINUTES + MINUTES_PER_RISK * len(scenario.risks), MAX_MINUTES)} minutes",
            "Set-up": f"{build} {prose(scenario.data)}".strip(),
            "Risks": risks or "None is known.",
            "Where to start": steps,
        }
    else:
        parts = {
            "Preconditions": build + (area and f" You can reach {area}."),
            "Data": prose(scenario.data) or "None is named.",
            "Steps": steps or f"1. {prose(scenario.title)}",
            "Expected": prose(scenario.expected) or "Not stated. Agree on it before you test.",
        }
    blocks = (f"### {name}\n\n{text}" for name, text in parts.items() if text)
    return for_export("\n\n".join([f"## {prose(scenario.title)}", *blocks]) + "\n")


def page_html(text: str) -> str:
    """Markup in the text stays text, and no picture is loaded."""
    from markdown_it import MarkdownIt

    html: str = MarkdownIt("commonmark", {"html": False}).disable("image").render(text)
    return html
