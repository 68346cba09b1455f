# make perf     time every feature through the command line. ONLY="large trace" picks rows by a regular expression
.PHONY: perf

perf:
	@scripts/setup.sh build plots perf
	@$(MAKE) -j$(JOBS) all
	@FILTERBENCH=$(PROGRAM) scripts/perf.sh '$(ONLY)'
