"""Invents the last three months of a small shop. The same events come out every time."""

from collections.abc import Iterator
from datetime import timedelta
from random import Random
from typing import NamedTuple

CUSTOMERS = 2500
DAYS = 90

PRICES = {"mug": 12, "tea": 8, "grinder": 45, "kettle": 60, "beans": 15, "espresso maker": 180}


class Event(NamedTuple):
    customer: str
    name: str
    age: timedelta
    properties: dict[str, object] | None
    products: list[str]


def events() -> Iterator[Event]:
    random = Random(1)
    for number in range(1, CUSTOMERS + 1):
        # Keen customers both come back more often and buy more readily.
        keenness = random.betavariate(2, 3)
        minutes_ago = random.randrange(DAYS * 24 * 60)
        is_first_visit = True
        while minutes_ago > 0:
            for name, properties, products in _visit(random, keenness, is_first_visit):
                minutes_ago -= random.randint(1, 3 * 24 * 60 if name == "review" else 6)
                if minutes_ago > 0:
                    age = timedelta(minutes=minutes_ago)
                    yield Event(f"C{number:04}", name, age, properties, products)
            if random.random() > 0.3 + keenness:
                break
            minutes_ago -= round(random.expovariate(1 / (7 * 24 * 60)))
            is_first_visit = False


def _visit(
    random: Random, keenness: float, is_first: bool
) -> Iterator[tuple[str, dict[str, object] | None, list[str]]]:
    if is_first and random.random() < 0.6:
        yield "signup", None, []
    basket = []
    for product in random.sample(list(PRICES), random.randint(1, 3)):
        yield "view_product", {"product": product}, []
        if random.random() < 0.35 * keenness:
            basket.append(product)
            yield "add_to_cart", None, [product]
    if not basket or random.random() > 0.6:
        return
    yield "begin_checkout", None, []
    if random.random() < 0.7:
        yield "purchase", None, basket
        if random.random() < 0.25:
            yield "review", {"stars": random.choice([3, 4, 4, 5, 5])}, []
