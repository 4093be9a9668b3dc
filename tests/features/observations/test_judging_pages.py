import io

import pytest
from PIL import Image, ImageDraw

from reviews.engine.pages.addresses import Destination
from reviews.engine.pages.judge import judge
from reviews.engine.pages.loads import Load, PageText
from reviews.engine.pages.looks import is_picture, pictures

PAGE = Destination("/cart/")
SIGN_IN = {"landed": "/accounts/login/"}


def picture(*boxes, height=400):
    image, file = Image.new("RGB", (390, height), "white"), io.BytesIO()
    for box in boxes:
        ImageDraw.Draw(image).rectangle(box, "black")
    image.save(file, "PNG")
    return file.getvalue()


def load(**fields):
    return Load(**{"status": 200, "landed": "/cart/", "picture": picture(), "violations": {}} | fields)


def said(base, head, page=PAGE):
    bases, heads = (side if isinstance(side, list) else [side, side] for side in (base, head))
    judgement = judge(page, [load(**fields) for fields in bases], [load(**fields) for fields in heads])
    return judgement.obstacle or "; ".join(f"{o.weight}: {o.sentence}" for o in judgement.observations)


@pytest.mark.parametrize(
    ("base", "head", "expected"),
    [
        ({}, {}, ""),
        ({}, {"status": 500}, "high: now answers 500"),
        ({}, {"status": 404}, "high: now answers 404"),
        ({}, {"status": 0, "failure": "net::ERR_TOO_MANY_REDIRECTS"}, "high: now does not load"),
        ({"status": 404}, {"status": 500}, "high: answers 500"),
        ({"status": 404}, {}, "should: is new"),
        ({"status": 500}, {}, "should: works now, and did not before"),
        ({"status": 500}, {"status": 500}, "It answers 500 on the base too."),
        (SIGN_IN, SIGN_IN, "It lands on the sign-in page."),
        ({}, SIGN_IN, "must: now lands on the sign-in page"),
        (SIGN_IN, {}, "must: now opens for a visitor who was turned away before"),
        ({}, {"landed": "/basket/"}, "must: now leads to another address"),
        ({"landed": "/carts/a1f3/"}, {"landed": "/carts/77b0/"}, ""),
        ({"landed": "/v1/cart/"}, {"landed": "/v2/cart/"}, "must: now leads to another address"),
        ({}, [{"status": 500}, {}], "must: answered differently on two loads"),
        ([{}, {"status": 500}], {"status": 500}, "The base answered differently on two loads."),
        ({}, {"errors": ["TypeError: x"]}, "high: throws 1 new uncaught error"),
        ({"errors": ["in app-a1b2.js"]}, {"errors": ["in app-99ff.js"]}, ""),
        ([{}, {"errors": ["Boom"]}], {"errors": ["Boom"]}, ""),
        ({}, [{"errors": ["Boom"]}, {}], ""),
        ({}, {"failed_requests": ["/a.css answers 404"]}, "medium: has 1 new failed request"),
        (
            {},
            {"errors": ["Chart is not defined"], "refused_requests": ["GET https://cdn.example/chart.js"]},
            "must: throws 1 new uncaught error, perhaps because a request was not sent",
        ),
        ({}, {"overflow": 80}, "medium: scrolls sideways by 80 px"),
        ({"overflow": 80}, {"overflow": 80}, ""),
        ({"violations": {"alt": ["img"]}}, {"violations": {"alt": ["p > img"]}}, ""),
        ({}, {"violations": {"alt": ["img"]}}, "should: has 1 new accessibility violation"),
        ({}, {"picture": picture((10, 10, 10, 10))}, "should: looks different"),
        ({}, [{"picture": picture((10, 10, 20, 20))}, {}], ""),
        (
            [{}, {"picture": picture((0, 0, 390, 300))}],
            {"picture": picture((0, 0, 390, 100))},
            "Most of it changes from one load to the next.",
        ),
    ],
)
def test_what_a_difference_means(base, head, expected):
    assert said(base, head) == expected


def test_a_page_that_went_with_its_route_is_no_risk():
    assert said({}, {"status": 404}, PAGE._replace(is_removed=True)) == "should: is gone, with its route"


def test_a_clock_is_ignored_whole_and_the_text_beside_it_is_not():
    def shown(time, width, price):
        texts = [
            PageText(words=time, place="p", box=(0, 0, 390, 20)),
            PageText(words=price, place="b", box=(0, 90, 9, 99)),
        ]
        return load(texts=texts, picture=picture((0, 0, width, 20)))

    bases = [shown("12:00:01", 50, "$5"), shown("12:00:09", 52, "$5")]
    assert not judge(PAGE, bases, [shown("12:00:05", 300, "$5")]).observations
    looks = judge(PAGE, bases, [shown("12:00:05", 300, "$6")]).looks
    assert (looks.removed, looks.added, looks.regions) == (["$5"], ["$6"], [])


def test_the_changed_region_leaves_out_what_was_only_pushed_down():
    base = load(picture=picture((0, 1000, 99, 1100), (0, 1200, 200, 1300), height=2000))
    head = load(picture=picture((0, 1000, 300, 1040), (0, 1064, 99, 1164), (0, 1264, 200, 1364), height=2064))
    [(_, top, _, bottom)] = regions = judge(PAGE, [base], [head]).looks.regions
    assert top == 1000
    assert bottom < 1064
    made = pictures(base, head, regions, 500)
    assert made.size[1] < 600
    assert made.regions[0][1] == 240


def test_only_a_whole_png_of_a_page_size_is_a_picture():
    assert is_picture(picture())
    assert not any(map(is_picture, (b"<svg/>", picture()[:-30], picture(height=7000))))
