"""What maintained lists say of a user agent."""

from functools import cache

import ua_parser
from crawlerdetect import CrawlerDetect

# Real agents are far shorter, and the lists' patterns take long over long texts.
_EXAMINED_LENGTH = 500


def describe_agent(agent: str) -> tuple[str | None, str | None, str | None]:
    """Its browser, its platform, and its name if it is a robot."""
    agent = agent[:_EXAMINED_LENGTH]
    browser = ua_parser.parse_user_agent(agent)
    platform = ua_parser.parse_os(agent)
    robot = None
    if _robots().is_crawler(agent):
        robot = browser.family if browser else _robots().get_matches()
    return browser.family if browser else None, platform.family if platform else None, robot


@cache
def _robots() -> CrawlerDetect:
    return CrawlerDetect()
