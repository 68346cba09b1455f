# The real libraries' tables are known by their CRC-32.
$(BUILD)/tests/filters/twins/test_golden: LDLIBS += -lz
