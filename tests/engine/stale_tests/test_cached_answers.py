from reviews.engine.languages import queries
from reviews.engine.options import ReviewOptions
from reviews.pipeline.review import analyse
from tests.support.at_risk import component, places


def test_a_second_review_reads_no_test_and_no_value_again(repo, facts, monkeypatch):
    test = 'import { Cart } from "./cart";\nit("pays", () => screen.getByText("Pay now"));\n'
    before = {"cart.tsx": component("<b>Pay now</b>"), "cart.test.tsx": test}
    change = repo.change(before, {"cart.tsx": component("<b>Buy it</b>")})
    first = analyse(change, facts, ReviewOptions()).tests_at_risk
    assert places(first) == [("cart.test.tsx", 2)]

    asked, cursor = [], queries._cursor
    monkeypatch.setattr(queries, "_cursor", lambda *each: asked.append(each) or cursor(*each))
    assert analyse(change, facts, ReviewOptions()).tests_at_risk == first
    assert not [(path, name) for path, name in asked if path == "cart.test.tsx" or name == "values"]
