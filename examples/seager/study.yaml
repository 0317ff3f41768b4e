id: seager
question: On generated seasons, does plate discipline predict next season's isolated power?
why: >-
  Chase rate blames a hitter for every swing outside the zone and never for a hittable pitch that he
  lets go. A metric that counts both might say more. All data in this study is generated.
gates:
  - {name: signal, statistic: pearson, x: seager, y: next_iso, at_least: 0.30, judgment_from: 0.20}
  - {name: stable, statistic: stabilization, x: seager, subject: batter, level: 0.707, at_most: 200, primary: false}
baselines:
  - {name: this season's isolated power, x: iso}
diagnostics:
  - {name: opportunity, statistic: pearson, x: seager, y: hittable_share}
amendments_allowed: 1
non_goals:
  - Any claim about real hitters.
  - Tuning the table of swing and take values to the target.
