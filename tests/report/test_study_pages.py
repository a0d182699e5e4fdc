import analysis
from tests.report import sites


def small():
    return sites.roomy() | {"name": sites.NAME, "duration": "40min"}


def test_a_comparison_opens_with_its_verdict_and_intervals(tmp_path, visit):
    result = analysis.compare(
        small(), {"fleet.speed": [1, 2]}, replications=3, out=tmp_path, jobs=1
    )
    page = visit(tmp_path)
    slow, fast = (variant.label for variant in result.variants)
    assert page.inner_text("h1") == f"{fast} is clearly better than {slow}."
    assert "95% interval" in page.inner_text(".sentences")
    assert page.inner_text(".chosen th") == fast
    assert page.inner_text(".about b") == sites.NAME
    assert "m/s" not in page.inner_text("aside")  # the speed was varied
    assert page.locator("figure").count() == len(list(tmp_path.glob("*.png"))) > 1


def test_a_sizing_opens_with_the_fleet(tmp_path, visit):
    result = analysis.size(small(), "service_time_mean_s<=90", replications=3, out=tmp_path, jobs=1)
    page = visit(tmp_path)
    assert page.inner_text("h1").startswith(f"{result.vehicles} vehicles meet the target")
    assert page.inner_text(".chosen th") == str(result.vehicles)


def test_a_sizing_without_an_answer_says_so(tmp_path, visit):
    analysis.size(small(), "service_time_mean_s<=1", max_vehicles=3, out=tmp_path, jobs=1)
    page = visit(tmp_path)
    assert page.inner_text("h1").startswith("No fleet meets")
    assert page.locator(".chosen").count() == 0


def test_a_capacity_names_what_binds(tmp_path, visit):
    result = analysis.capacity(sites.short_of_vehicles(), replications=2, out=tmp_path, jobs=1)
    page = visit(tmp_path)
    assert page.inner_text(".tiles .value") == f"{result.scale:.1%}"
    assert page.inner_text(".limit b") == "The limit is the fleet of 2 vehicles."
