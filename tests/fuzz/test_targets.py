import pytest

from tests.fuzz.run import areas, targets


@pytest.mark.parametrize("area", areas())
def test_every_fuzz_target_still_reads_its_seeds(area):
    assert targets(area)
    for target in targets(area).values():
        assert target.seeds
        for seed in target.seeds:
            target.feed(seed)
