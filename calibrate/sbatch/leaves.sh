# shellcheck shell=bash
# --across-leaves: two nodes under one leaf switch and two under another, so that four nodes measure
# a hop and an uplink.

# "NODE STATE KIND" for each working node that the job's options allow, the idle ones first.
allowed_nodes() {
  local partition=${GIVEN[partition]-${SBATCH_PARTITION-}} excluded=''
  [[ -z ${GIVEN[exclude]-} ]] || excluded=$(expand_hosts "${GIVEN[exclude]}" | paste -sd,)
  sinfo --noheader --Node --responding --states=idle,mixed,allocated,completing --format='%N %t %c %f %P' \
    ${partition:+"--partition=$partition"} ${GIVEN[nodelist]:+"--nodes=${GIVEN[nodelist]}"} |
    EXCLUDED=,$excluded, WANTED=${GIVEN[constraint]-} PARTITION=$partition awk '
      function has_features(  features, i) {
        for (i = split(ENVIRON["WANTED"], features, "[,&]"); i > 0; i--)
          if (!index("," $4 ",", "," features[i] ",")) return 0
        return 1
      }
      (ENVIRON["PARTITION"] != "" || $5 ~ /\*$/) && $2 !~ /^(dr|down|fail|maint|resv)/ &&
        !index(ENVIRON["EXCLUDED"], "," $1 ",") && has_features() && !seen[$1]++ {
        print $1, ($2 == "idle" ? 0 : 1), $3 "/" $4
      }' | sort -s -k2,2n
}

# "NODE LEAF" for each node that Slurm's topology places.
node_leaves() {
  local leaf=0 list
  scontrol show topology | sed -n 's/.* Level=0 .*Nodes=\([^ ]*\).*/\1/p' | while read -r list; do
    leaf=$((leaf + 1))
    expand_hosts "$list" | sed "s/\$/ $leaf/"
  done
}

# The first four nodes of one kind that make two pairs, each under a leaf of its own.
four_across_leaves() {
  awk 'NF == 2 { if (!($1 in leaf)) leaf[$1] = $2; next }
    $1 in leaf {
      place = $3 " " leaf[$1]
      if (++count[place] == 1) first[place] = $1
      if (count[place] != 2) next
      if ($3 in pair) { print pair[$3] "," first[place] "," $1; exit }
      pair[$3] = first[place] "," $1
    }' <(printf '%s\n' "$1") <(allowed_nodes)
}

# The job gets these nodes alone, and the zoo runs on the first pair.
choose_across_leaves() {
  local leaves nodes option kept=()
  [[ -z $PAIRS_WANTED${GIVEN[clusters]-} && ${GIVEN[nodes]-4} == 4 ]] ||
    wrong_usage "--across-leaves chooses four nodes of this cluster: it cannot go with --pairs, -M or another -N"
  [[ ${GIVEN[constraint]-} != *[]\[\|\(*]* ]] ||
    wrong_usage "--across-leaves takes only a plain list of features after -C: name the candidates with -w"
  require_sbatch
  leaves=$(node_leaves) || true
  [[ -n $leaves ]] || fail "Slurm knows no switches here (scontrol show topology): name four nodes with -w"
  nodes=$(four_across_leaves "$leaves")
  [[ -n $nodes ]] || fail "no two leaf switches have two like nodes each that this job may use"
  for option in "${DIRECTIVES[@]}"; do
    [[ $option == --nodelist=* || $option == --nodes=* ]] || kept+=("$option")
  done
  DIRECTIVES=("${kept[@]}" --nodes=4 "--nodelist=$nodes")
  GIVEN[nodelist]=$nodes
  MEASURE_OPTIONS+=(--hosts "$nodes")
  say "the job takes $nodes: two nodes under one leaf, then two under another"
}
