# The recipes that make data/. The root justfile imports them.

five_colour_columns := "second_outcome,frozen_runs,chasing_runs,chaotic_runs,gliders_runs,drift_speed,alignment,neighbour_turnover,cluster_count,colour_mixing,glider_count,glider_speed,glider_size,clustered_share,cluster_size,core_shell,milling,chasing_pairs,cycles,twins"

# Remake data/ in about two hours on two fast cores, except the sets of data-five
[group("data")]
data: data-counts (data-binary "1") (data-binary "2") (data-binary "3") (data-binary "4") (data-ternary "1") (data-ternary "2") (data-ternary "3") (data-sample "5") (data-sample "6") data-laws data-robustness data-phases data-floating-life data-bonded data-article data-finalists data-search data-elementary data-life data-ecosystems data-embed

# Exact counts
[group("data")]
data-counts: build
    #!/usr/bin/env bash
    set -euo pipefail
    echo "kind,filter,colours,matrices,classes" > data/counts.csv
    for kind in binary ternary; do
        for filter in all symmetric twin-free; do
            flags=$(printf -- '--%s\n' $kind $filter | grep -vxE -- '--(binary|all)' || true)
            {{ rulespace }} count --colours 1..12 $flags | sed "1d; s/^/$kind,$filter,/" >> data/counts.csv
        done
    done

# Every binary rule of that many colours
[group("data")]
data-binary colours: (_sweep "binary-" + colours "--colours " + colours "runs.csv")
    if [ {{ colours }} = 4 ]; then gzip -9 --force --no-name data/binary-4/runs.csv; fi

# Every binary five-colour rule and a sample on other seeds, in 15 minutes on a large GPU; a higher limit extends both
[group("data")]
data-five max_seeds="16": (_compact "binary-5" "--max-seeds " + max_seeds) (_compact "robustness/five-colours" "--sample 20000 --sample-seed 1 --first-seed 100 --max-seeds " + max_seeds)

_compact name flags: build && (_publish name "rules.csv.gz summary.csv" "compact")
    {{ rulespace }} sweep --colours 5 {{ flags }} --out results/data/{{ name }}
    rm -rf results/data/{{ name }}/compact
    {{ rulespace }} compact results/data/{{ name }} --columns {{ five_colour_columns }} --out results/data/{{ name }}/compact

# Every ternary rule of that many colours
[group("data")]
data-ternary colours: (_sweep "ternary-" + colours "--ternary --colours " + colours + (if colours == "3" { " --max-seeds 16" } else { "" }) "runs.csv")
    if [ {{ colours }} = 3 ]; then gzip -9 --force --no-name data/ternary-3/runs.csv; fi

# 1,500 random binary rules of that many colours
[group("data")]
data-sample colours: (_sweep "sample-" + colours "--sample 1500 --max-seeds 16 --colours " + colours)

# The three-colour rules under each other force law, and in three dimensions
[group("data")]
data-laws: (_law "mohr") (_law "codeparade") (_law "hunar") (_law "wave") (_sweep "laws/3d" "--colours 3 --dimensions 3" "runs.csv")

# The three-colour rules under other seeds, names, worlds, settings and thresholds
[group("data")]
data-robustness: (data-binary "3") _other-starts _other-worlds _other-settings _other-thresholds

_other-starts: (_again "second-seeds" "--first-seed 8") (_again "many-seeds" "--first-seed 64 --seeds 64") (_sweep "robustness/renamed" "$(seq -f n3r%g 0 511)") (_sweep "robustness/twins" "--colours 2 --shares 2:1") (_sweep "robustness/four-colours" "--colours 4 --sample 400 --first-seed 8") (_again "laws" "--first-seed 8 --vary law=mohr,codeparade,hunar,wave")

_other-worlds: (_again "steps" "--steps 20000") (_again "area" "--particles 800") (_again "walls" "--boundary walls")

_other-settings: (_again "adaptive" "--max-seeds 16") (_vary "watched_share" "0.375,0.625") (_vary "window" "750,1250") (_vary "still_distance" "18.75,31.25") (_vary "link_distance" "11.25,18.75") (_vary "kept_share" "0.6375,1") (_vary "own_power" "0.15,0.25") (_vary "neighbour_distance" "22.5,37.5") (_vary "aligned_above" "0.525,0.875")

_other-thresholds: (_relabel "frozen_share" "0.6") (_relabel "frozen_share" "1") (_relabel "frozen_speed" "0.0225") (_relabel "frozen_speed" "0.0375") (_relabel "glider_weight" "0.2625") (_relabel "glider_weight" "0.4375") (_relabel "pushed_limit" "0.2625") (_relabel "pushed_limit" "0.4375") (_relabel "pursuit_limit" "0.375") (_relabel "pursuit_limit" "0.625")

# The three-colour rules by friction and density
[group("data")]
data-phases: (_sweep "phases" "--colours 3 --seeds 2 --steps 20000 --vary friction=0.9,0.95,0.98,0.99,0.998 --vary size=200,283,400,566,800")

# The molecules of 5,000 floating-life worlds
[group("data")]
data-floating-life: build && (_publish "floating-life" "species.csv.gz growth.csv")
    {{ rulespace }} census floating-life --worlds 5000 --out results/data/floating-life > /dev/null
    gzip -9 --no-name --keep --force results/data/floating-life/species.csv

# Every binary matrix under floating-life's bond limits
[group("data")]
data-bonded: (_sweep "bonded" "--family bonded --seeds 4" "runs.csv")

# The chase and soup rules that the article discusses
[group("data")]
data-article: (_sweep "article" "n2r2 n2r3 n2r5 n2r11 n3r105 --first-seed 64 --seeds 64 --vary boundary=torus,walls") (_sweep "soup" "ring-cells layered-cells" "runs.csv")

# The leading rules of data/binary-4, data/binary-5 and data/bonded again, on seeds that did not choose them
[group("data")]
data-finalists: (_retry "chase") (_retry "five") (_retry "bonded")

# The 88 elementary rules
[group("data")]
data-elementary: (_sweep "elementary" "--family elementary" "runs.csv")

# Every Life-like class in a few columns, and 1,000 of them in full
[group("data")]
data-life: (_sweep "life-sample" "--family life --sample 1000") && (_publish "life" "summary.csv")
    {{ rulespace }} sweep --family life --seeds 1 --out results/data/life
    mkdir -p data/life
    awk -F, -v OFS=, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i } \
        { print $at["rule"], $at["outcome"], $at["lambda"], $at["activity"], $at["spaceships"] }' \
        results/data/life/runs.csv | gzip -9 --no-name > data/life/classes.csv.gz

# Ecosystems: sole ancestors, random founders, and evolution against its neutral control
[group("data")]
data-ecosystems: _ecosystem-ancestors _ecosystem-founders _ecosystem-control _ecosystem-scans

_ecosystem-ancestors: (_ecosystems "examples" "n3r0 n3r105 n3r0+n3r36 --neutral --seeds 16 --vary steps=5000,50000") (_ecosystems "ancestors" "--colours 3 --seeds 4 --vary neutral=false,true")

_ecosystem-scans: (_ecosystems "scan" "n3r --vary mutation_rate=0,0.05,0.5 --vary size=800,1000,1200") (_sweep "ecosystems/tournament" "--family ecosystem $(" + rulespace + " list --colours 3 | sed s/^/n3r105+/) --mutation-rate 0 --steps 20000 --seeds 4")

_ecosystem-founders: build && (_publish "ecosystems/founders" "worlds.csv genomes.csv.gz history.csv.gz")
    {{ rulespace }} evolve --seeds 128 --every 10000 --out results/data/ecosystems/founders > /dev/null
    cd results/data/ecosystems/founders && gzip -9 --no-name --keep --force genomes.csv history.csv

# Each rule that survives alone evolves with and without selection. Its commonest descendant then competes with it.
_ecosystem-control: build && (_publish "ecosystems/contests" "rules.csv summary.csv")
    #!/usr/bin/env bash
    set -euo pipefail
    select_rows() { awk -F, "NR == 1 { for (i = 1; i <= NF; i++) at[\$i] = i; next } $1" "$2"; }
    work=results/data/ecosystems
    mkdir -p $work
    for ancestor in $(select_rows '$at["neutral"] == "true" && $at["survived_runs"] >= 3 { print $at["first_ancestor"] }' data/ecosystems/ancestors/rules.csv); do
        for neutral in false true; do
            {{ rulespace }} evolve $ancestor --neutral=$neutral --seed 100 --seeds 4 --every 100000 --out $work/descendants/$ancestor-$neutral |
                sed "1s/^/ancestor,neutral,/; 1!s/^/$ancestor,$neutral,/"
        done
    done | awk 'NR == 1 || !/^ancestor,/' > $work/descendants.csv
    select_rows '$at["rule"] { print "eco-" $at["rule"] "+" $at["ancestor"] }' $work/descendants.csv |
        {{ rulespace }} sweep --rules - --mutation-rate 0 --steps 20000 --first-seed 200 --seeds 4 --out $work/contests
    cp $work/descendants.csv data/ecosystems/

_ecosystems name flags: (_sweep "ecosystems/" + name "--family ecosystem " + flags "runs.csv")

_retry family: (_sweep "finalists/" + family "--first-seed 100 --seeds 32 --rules data/finalists/" + family + ".txt" "runs.csv")

_law name: (_sweep "laws/" + name "--colours 3 --law " + name "runs.csv")

_again name flags: (_sweep "robustness/" + name "--colours 3 " + flags)

_vary setting values: (_again setting "--max-seeds 16 --vary " + setting + "=" + values)

_relabel threshold value: && (_publish "robustness/" + threshold + "-" + value "rules.csv summary.csv")
    {{ rulespace }} classify data/binary-3 --threshold {{ threshold }}={{ value }} --out results/data/robustness/{{ threshold }}-{{ value }}

# Work resumes in results/, and replaces the published set only when it is whole.
_sweep name flags tables="": build && (_publish name "rules.csv summary.csv " + tables)
    {{ rulespace }} sweep {{ flags }} --out results/data/{{ name }}

_publish name tables subdirectory=".":
    mkdir -p data/{{ name }}
    for file in manifest.json {{ tables }}; do cp results/data/{{ name }}/{{ subdirectory }}/$file data/{{ name }}/; done
