"""Compile many Stan programs cheaply. Most of the work is on templates that all share, so they go in one executable."""

import hashlib
import os
import re
import subprocess

from tests.benchmarks.peers.sampler import CACHE

CHOICE = "EXPORTED_MODEL"
"""The environment variable that tells the executable which model to run."""
_FOLDER = CACHE / "exported"
_CHOOSER = """
stan::model::model_base& new_model(stan::io::var_context& data, unsigned int seed, std::ostream* messages) {
  std::string wanted = std::getenv("%s");
  %s
  throw std::domain_error(wanted);
}
stan::math::profile_map& get_stan_profile_data() { static stan::math::profile_map none; return none; }
"""


def executable(text):
    """Its name is also the model's."""
    code = os.environ["CMDSTAN"] + " ".join(re.sub("//.*", "", text).split())
    return _FOLDER / f"m{hashlib.sha256(code.encode()).hexdigest()[:16]}"


def _run(*command):
    done = subprocess.run(command, cwd=os.environ["CMDSTAN"], capture_output=True, text=True)
    assert not done.returncode, done.stderr[-3000:]


def compile_together(texts):
    """Those that are not in the cache."""
    missing = {executable(text): text for text in texts if not executable(text).exists()}
    if not missing:
        return
    _FOLDER.mkdir(parents=True, exist_ok=True)
    sources = []
    for path, text in missing.items():
        stan, translated = path.with_suffix(".stan"), path.with_suffix(".translated")
        stan.write_text(text, encoding="utf-8")
        _run("bin/stanc", f"--name={path.name}", f"--o={translated}", stan)
        sources.append(translated.read_text(encoding="utf-8").partition("using stan_model")[0])
    names = [path.name for path in missing]
    cases = (f'if (wanted == "{name}") return *new {name}_namespace::{name}(data, seed, messages);' for name in names)
    whole = executable("".join(names))
    whole.with_suffix(".hpp").write_text("".join(sources) + _CHOOSER % (CHOICE, "\n".join(cases)), encoding="utf-8")
    _run("make", "O=0", "PRECOMPILED_HEADERS=true", whole)
    for path in missing:
        path.hardlink_to(whole)
