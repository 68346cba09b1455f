# make tune KEYS=10M FPR=1%     the smallest filter for that goal. ARGS="--deletes --growth 3x" adds options
.PHONY: tune

tune:
	@scripts/setup.sh build plots
	@$(MAKE) -j$(JOBS) all
	@$(PROGRAM) tune $(if $(KEYS),--keys '$(KEYS)') $(if $(FPR),--fpr '$(FPR)') $(ARGS)
