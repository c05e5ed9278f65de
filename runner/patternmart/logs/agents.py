"""What maintained lists say of a user agent."""

from functools import lru_cache

import ua_parser
from crawlerdetect.crawlerdetect import get_compiled_crawler_regex, get_compiled_exclusions_regex

# Real agents are far shorter, and the lists' patterns take long over long texts.
_EXAMINED_LENGTH = 500


def describe_agent(agent: str) -> tuple[str | None, str | None, str | None]:
    """Its browser, its platform, and its name if it is a robot."""
    agent = agent[:_EXAMINED_LENGTH]
    browser = ua_parser.parse_user_agent(agent)
    platform = ua_parser.parse_os(agent)
    robot = _robot_named_in(get_compiled_exclusions_regex().sub("", agent.strip()))
    if robot and browser:
        robot = browser.family
    return browser.family if browser else None, platform.family if platform else None, robot


@lru_cache(maxsize=10_000)
def _robot_named_in(unusual_words: str) -> str | None:
    """The search is slow, and most agents are alike once browsers' names and versions are out."""
    found = get_compiled_crawler_regex().search(unusual_words)
    return found[0] if found else None
