"""The forecast's exact model, sampled by Stan. It needs the `stan` extra and CmdStan."""

import logging
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from audit.advice import Field
from audit.errors import AuditError
from audit.stats.estimates.forecast import Forecast, Sampled

CHAINS, SEED = 4, 123
_DRAWS = 2_500  # In each chain.
_LONGEST_FAULT = 600  # Letters. A compiler ends with what matters.
_GET_CMDSTAN = (
    "Install CmdStan with `conda install -c conda-forge cmdstan` and activate that environment, "
    "or with `install_cmdstan`; or set CMDSTAN to its folder. Without Stan, the exact answer is "
    "that of the same model."
)


def _compiled_model() -> Path:
    """Return the model's program, which is built once for each model and CmdStan."""
    import cmdstanpy
    from platformdirs import user_cache_path

    source = files("audit.workflow").joinpath("share.stan").read_bytes()
    cmdstan = f"{cmdstanpy.cmdstan_path()} {cmdstanpy.cmdstan_version()}"
    cache = user_cache_path("audit", appauthor=False, ensure_exists=True)
    program = cache / f"share-{sha256(source + cmdstan.encode()).hexdigest()[:16]}.exe"
    if not program.exists():
        # Built aside, so that an interrupted build is never taken for a finished one.
        with TemporaryDirectory(dir=cache) as folder:
            model = Path(folder, "share.stan")
            model.write_bytes(source)
            Path(cmdstanpy.compile_stan_file(model)).replace(program)
    return program


def _sample(forecast: Forecast) -> Sampled:
    import cmdstanpy

    found, asked = np.array(forecast.polls).T
    prior = {"prior_mean": forecast.mean, "prior_sd": forecast.sd}
    with TemporaryDirectory() as folder:
        fit = cmdstanpy.CmdStanModel(exe_file=_compiled_model()).sample(
            data={**prior, "polls": len(asked), "n": asked, "y": found},
            chains=CHAINS,
            seed=SEED,
            iter_sampling=_DRAWS,
            sig_figs=12,
            output_dir=folder,
            show_progress=False,
        )
        shares, summary = fit.stan_variable("share"), fit.summary(sig_figs=6).loc["share"]
        replicates = np.quantile(fit.stan_variable("y_rep"), [0.025, 0.975], axis=0).round()
        return Sampled(
            mean=float(shares.mean()),
            sd=float(shares.std(ddof=1)),
            win_probability=float((shares > 0.5).mean()),
            standard_error=float(summary["MCSE"]),
            r_hat=float(summary["R_hat"]),
            effective_sample_size=float(summary.get("ESS_bulk", summary.get("N_Eff"))),
            divergences=int(np.sum(fit.method_variables()["divergent__"])),
            y_rep=tuple((int(low), int(high)) for low, high in replicates.T),
        )


def sample_with_stan(forecast: Forecast) -> Sampled:
    if not forecast.polls:
        raise AuditError(
            "Stan needs a poll to sample.", "Give one, as in ", Field.POLL("190/400"), "."
        )
    # With a handler of ours, CmdStanPy does not add its own, which narrates every step.
    logging.getLogger("cmdstanpy").addHandler(logging.NullHandler())
    try:
        return _sample(forecast)
    except ImportError as error:
        raise AuditError(
            "Sampling with Stan needs an optional extra.",
            "Install this program again with it, as in "
            f'`pip install ".[stan]"` in its folder. {_GET_CMDSTAN}',
        ) from error
    except (ValueError, RuntimeError, OSError) as error:
        raise AuditError(
            f"Stan could not run: {str(error).strip()[-_LONGEST_FAULT:]}", "\n", _GET_CMDSTAN
        ) from error
