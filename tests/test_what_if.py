import os
import sys
from pathlib import Path

import pytest

FORECAST = "forecast --mean 0.524 --sd 0.041 --poll 190/400"
HUANG = "simulate --ballots 20000 --max 2000"


def test_forecast_gives_both_answers(office):
    answer = office.json(FORECAST)
    assert answer["normal"] == pytest.approx(
        {"mean": 0.488256, "sd": 0.021325, "win_probability": 0.290924}, abs=5e-7
    )
    assert answer["exact"]["mean"] == pytest.approx(0.488289, abs=5e-7)
    assert answer["exact"]["sd"] == pytest.approx(0.021308, abs=5e-7)
    assert answer == office.json("forecast --mean 52.4% --sd 4.1% --poll 190/400")
    assert "48.83% ± 2.13%" in office(FORECAST)
    assert not office.files()


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--mean 2% --sd 2% --poll 1/15", "differ enough to matter"),
        ("--mean 52% --sd 4% --poll 0/5", "normal rule has no answer"),
        ("--mean 90% --sd 1% --poll 100/1000", "One of them is probably wrong"),
        ("--mean 52% --sd 4% --poll 499300/1000000 --poll 2/5", "Chance above half"),
    ],
)
def test_forecast_says_what_matters_at_the_terminal_and_on_its_page(office, options, saying):
    assert saying in office(f"forecast {options} --output forecast.html")
    page = Path("forecast.html").read_text(encoding="utf-8")
    assert saying in page
    assert page.count('role="img"') == 2
    assert "nan," not in page


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--mean 0.524 --sd 0.041 --poll 500/400", "cannot find 500 in 400"),
        ("--mean 0.524 --sd 0 --poll 190/400", "standard deviation of 0"),
        ("--mean 52.4 --sd 0.041 --poll 190/400", "write 52.4%"),
        ("--mean 0.524 --sd 4.1 --poll 190/400", "write 4.1%"),
        ("--mean 0.524 --sd 0.041 --poll 47%", "190/400"),
        ("--mean 0.524 --sd 0.041 --poll 1.5/400", "not a count"),
        ("--mean 100% --sd 0.041 --poll 190/400", "below 1"),
    ],
)
def test_impossible_forecasts_are_refused(office, options, saying):
    office.refused(f"forecast {options} --output forecast.html", saying=saying)


@pytest.mark.parametrize("command", [FORECAST, f"{HUANG} --true 55% --every 500"])
def test_a_page_never_overwrites_an_audit(unseeded, command):
    unseeded.refused(f"{command} --output audit.db", saying="left as it is")


def test_a_forecast_becomes_the_prior_and_never_moves_the_risk(office):
    found = []
    for i, prior in enumerate(["", "--forecast 0.524,0.041 --poll 190/400", "--forecast 9%,0.01%"]):
        start = office.json(f"--db {i}.db init --ballots 50000 --winner Labour {prior}")
        end = office.json(f"--db {i}.db record Labour=125 Other=75")["contests"][0]
        found.append((start["contests"][0]["candidates"][0]["mean"], end["risk"], end["verdict"]))
    assert [mean / 50_000 for mean, *_ in found] == pytest.approx([0.5, 0.488289, 0.09], abs=1e-6)
    assert {(risk, verdict) for _, risk, verdict in found} == {(found[0][1], "confirmed")}


@pytest.mark.parametrize(
    ("forecast", "saying"), [("0.5,0.6", "Give one below 0.5"), ("0.524", "52.4%,4.1%")]
)
def test_a_forecast_that_is_no_prior_is_refused(office, forecast, saying):
    office.refused(f"init --ballots 500 --winner Labour --forecast {forecast}", saying=saying)


def test_without_the_extra_stan_says_how_to_get_it(office, monkeypatch):
    monkeypatch.setitem(sys.modules, "cmdstanpy", None)
    office.refused(f"{FORECAST} --stan", saying="[stan]")


def test_without_cmdstan_stan_says_how_to_get_it(office, monkeypatch):
    pytest.importorskip("cmdstanpy")
    monkeypatch.setenv("CMDSTAN", str(office.folder / "nowhere"))
    office.refused(f"{FORECAST} --stan", saying="conda-forge")


@pytest.mark.skipif(not os.environ.get("CMDSTAN"), reason="set CMDSTAN to CmdStan's folder")
def test_stan_agrees_within_its_monte_carlo_error_and_compiles_once(office, monkeypatch):
    cmdstanpy = pytest.importorskip("cmdstanpy")
    monkeypatch.setenv("XDG_CACHE_HOME", str(office.folder / "cache"))
    for command in (FORECAST, "forecast --mean 2% --sd 2% --poll 0/5 --poll 3/200"):
        answer = office.json(f"{command} --stan --output forecast.html")
        stan, exact = answer["stan"], answer["exact"]
        error = stan["effective_sample_size"] ** -0.5
        assert stan["r_hat"] < 1.01 and stan["effective_sample_size"] > 1_000
        assert stan["mean"] == pytest.approx(exact["mean"], abs=4 * stan["standard_error"])
        assert stan["sd"] == pytest.approx(exact["sd"], rel=4 * error)
        assert stan["win_probability"] == pytest.approx(exact["win_probability"], abs=2 * error)
        for poll, (low, high) in zip(answer["polls"], stan["y_rep"], strict=True):
            assert low <= poll["yes"] <= high <= poll["asked"]
        assert "R-hat" in Path("forecast.html").read_text(encoding="utf-8")
        monkeypatch.setattr(cmdstanpy, "compile_stan_file", None)


def test_the_posterior_rule_confirms_a_tie_and_the_default_method_does_not(office):
    rule = office.json(f"{HUANG} --true 50% --method posterior --upset 5% --prior 1,1")
    assert rule["confirm_chance"] == pytest.approx(0.4392757, abs=1e-6)
    assert rule["standard_error"] == 0
    assert 0 < office.json(f"{HUANG} --true 50% --every 1")["confirm_chance"] <= 0.05
    assert "wrongly confirming" in office(f"{HUANG} --true 50% --every 100")


def test_rounds_are_simulated_the_same_on_every_run_with_their_error(office):
    command = "simulate --ballots 50000 --true 60% --chance 90% --max 600"
    answer = office.json(command)
    assert answer == office.json(command)
    assert answer["reported"] == 0.6
    assert 0 < answer["standard_error"] < 0.01
    # The first round, of 225, finishes nine times in ten.
    assert answer["confirm_chance"] > 0.9
    assert 225 < answer["mean_ballots"] < 225 + (600 - 225) / 10
    assert "seeded trials" in office(command)


def test_the_page_compares_each_method_as_it_would_run_alone(office):
    command = f"{HUANG} --true 53% --reported 55% --every 100"
    answer = office.json(f"{command} --method bravo --output methods.html")
    others = answer.pop("others")
    assert [each["method"] for each in others] == ["beta-binomial", "providence", "posterior"]
    page = Path("methods.html").read_text(encoding="utf-8")
    for each in (answer, *others):
        assert each == office.json(f"{command} --method {each['method']}")
        assert f">{each['mean_ballots']:,.0f}<" in page
    assert "does not limit the risk" in page


def test_a_method_that_cannot_run_is_left_off_the_page_with_the_reason(office):
    office(f"{HUANG} --true 50% --every 100 --output methods.html")
    assert "Left out: bravo" in Path("methods.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--true 55", "write 55%"),
        ("--true 50%", "--reported 55%"),
        ("--true 55% --reported 45%", "more than half"),
        ("--true 55% --every 10 --chance 90%", "Leave it out"),
        ("--true 55% --prior 9,1", "--method posterior"),
        ("--true 55% --method minerva", "bravo"),
        ("--true 55% --risk-limit 50%", "at most 25%"),
    ],
)
def test_impossible_simulations_are_refused(office, options, saying):
    office.refused(f"simulate --ballots 20000 {options} --output methods.html", saying=saying)
