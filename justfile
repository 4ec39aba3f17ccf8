rulespace := "target/release/rulespace"

import "data/recipes.just"
import "data/search.just"

# List the recipes
default:
    @just --list --unsorted

# Build the command
build:
    cargo build --release --locked

# Run every test and lint
check:
    bash .ci/run

# Time rulespace beside its peers; name parts to run only those
bench *parts: build (_python "bench")
    bash .ci/install chromium=chromium lmp=lammps bgolly=golly nauty-geng=nauty perf=linux-perf /usr/bin/time=time || echo "Missing peers are skipped."
    .venv/bin/pip install --quiet --disable-pip-version-check .
    .venv/bin/python -m bench {{ parts }}

# Execute the notebooks in place
notebooks: (_python "notebooks")
    .venv/bin/jupyter nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False notebooks/*.ipynb

# Remake the pictures of the README and the findings
pictures: build
    {{ rulespace }} run n3r105 --gif docs/images/n3r105.gif --pixels 320 --frames 100 > /dev/null
    {{ rulespace }} evolve --seed 1 --out results/muller > /dev/null && cp results/muller/worlds/1/muller.svg docs/images/
    sed -nE 's/^\| `([a-z]+)` \|.*\| `(n[0-9]r[^`]*)` \|$/\1 \2/p' docs/behaviours.md | while read -r tag run; do \
        {{ rulespace }} run $run --png docs/images/behaviours/$tag.png --pixels 240 > /dev/null; \
    done
    grep -o 'rulespace run [^`]*--png [^`]*' docs/findings.md | while read -r _ arguments; do \
        (cd docs/images && ../../{{ rulespace }} $arguments --pixels 360 > /dev/null); \
    done

# Copy the binary rules of up to four colours from data/ into the crate, which has them built in
[group("data")]
data-embed:
    for name in binary-1 binary-2 binary-3 binary-4; do \
        mkdir -p crates/rulespace/published/$name && \
        cp data/$name/manifest.json crates/rulespace/published/$name/ && \
        gzip -9 --no-name < data/$name/rules.csv > crates/rulespace/published/$name/rules.csv.gz || exit; \
    done

_python group:
    bash .ci/python {{ group }}
