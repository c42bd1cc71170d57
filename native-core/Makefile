# Maven runs this with JDK set to the JDK that it builds with.
JDK ?= $(JAVA_HOME)
CC = gcc

LIBRARY = ../target/classes/dev/sonde/core/libsonde-linux-x64.so
SOURCES = $(wildcard *.c)
HEADERS = $(wildcard *.h)

CFLAGS = -std=gnu11 -D_GNU_SOURCE -O2 -fPIC -fvisibility=hidden -fno-omit-frame-pointer -Wall -Wextra -Werror \
         -isystem "$(JDK)/include" -isystem "$(JDK)/include/linux"
# now: a signal handler must not enter the lazy binder. nodelete: a late signal must still find its handler.
# symbolic: each copy in a process must use its own handler.
LDFLAGS = -shared -Wl,-z,now -Wl,-Bsymbolic -Wl,-z,nodelete -Wl,-z,noexecstack -Wl,--as-needed

all: $(LIBRARY)

$(LIBRARY): $(SOURCES) $(HEADERS) Makefile
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(SOURCES)

lint:
	clang-format --dry-run --Werror $(SOURCES) $(HEADERS)
	clang-tidy --quiet $(SOURCES) -- $(CFLAGS)

format:
	clang-format -i $(SOURCES) $(HEADERS)

.PHONY: all lint format
