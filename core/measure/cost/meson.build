core_sources += files('amount.c', 'costs.c', 'growth.c', 'ledger.c', 'macs.c', 'peak.c', 'tally.c', 'weights.c')
