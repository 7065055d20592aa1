# Run at every build. The header is touched only when the commit has changed.
set(commit unknown)
if(EXISTS ${SOURCE}/.git)
  set(ENV{TZ} UTC)
  execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=10 --exclude=*
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND git -C ${SOURCE} log -1 --format=%cd --date=format-local:%Y-%m-%dT%H:%M:%SZ
                  OUTPUT_VARIABLE time OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
file(CONFIGURE OUTPUT ${HEADER} CONTENT "#define LPF_COMMIT \"${commit}\"\n#define LPF_COMMIT_TIME \"${time}\"\n")
