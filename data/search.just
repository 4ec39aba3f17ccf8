# The recipes that make data/search, apart from curves.csv.

# Two galleries, two searches for a behaviour, and their finds on new seeds
[group("data")]
data-search: (_search "six-colours" "--colours 6") (_search "mohr" "--colours 5 --real --law mohr") (_search "pulsation" "--colours 4 --real --maximise 'pulsation*cell_share' --descriptors cluster_size=10:200,link_turnover=0:0.6 --bins 6 --evaluations 2500") (_search "gliders" "--colours 5 --real --maximise glider_count --descriptors colour_mixing,drift_speed --evaluations 1500") _search-finalists _search-series

# The archive scores of the search, uniform sampling and pyribs
[group("data")]
data-search-curves: build (_python "bench")
    .venv/bin/python -m bench.search > results/curves.csv && mv results/curves.csv data/search/

_search name flags: build && (_publish "search/" + name "elites.csv growth.csv rules.csv summary.csv")
    {{ rulespace }} search {{ flags }} --out results/data/search/{{ name }} > /dev/null

_search-finalists: (_sweep "search/finalists" "--first-seed 1000000 --seeds 32 --rules data/search/finalists.txt" "runs.csv") (_sweep "search/mohr-finalists" "--first-seed 1000000 --seeds 32 --law mohr --rules data/search/mohr-finalists.txt" "runs.csv")

# The pulsating cell on 32 seeds, and on 4 each elite and binary rule that pulsates half as much
_search-series: build
    #!/usr/bin/env bash
    set -euo pipefail
    cell=$(grep -m1 '^n4w' data/search/finalists.txt)
    others=$(awk -F, 'FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        $at["pulsation"] * $at["cell_share"] > 0.0008 { print $1 }' data/{binary-?,sample-?,search/pulsation}/rules.csv)
    series=results/data/search/series.csv
    {
        echo rule,seed,step,gyration_radius
        for rule in $(echo "$cell" $others | tr ' ' '\n' | awk '!seen[$0]++'); do
            for seed in $(seq 1000000 $([[ $rule == "$cell" ]] && echo 1000031 || echo 1000003)); do
                rm -f $series && {{ rulespace }} run "$rule" --seed "$seed" --series $series --every 20 > /dev/null
                awk -F, -v run="$rule,$seed" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
                    $1 > 7000 && $at["gyration_radius"] { printf "%s,%s,%.2f\n", run, $1, $at["gyration_radius"] }' $series
            done
        done
    } | gzip -9 --no-name > data/search/series.csv.gz
