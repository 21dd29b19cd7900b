# Usage: tclsh module.tcl MODULEFILE
# Loads a modulefile with stand-ins for the module commands, and looks for rill where it points.
proc module-whatis {text} {}
proc conflict {name} {}
proc append-path {name value} {}
proc setenv {name value} { set ::given($name) $value }
proc prepend-path {name value} { set ::given($name) $value }
source [lindex $argv 0]

foreach {name pattern} {
    PATH rill  CPATH rill.h  LIBRARY_PATH librill.*  LD_LIBRARY_PATH librill.*  MANPATH man1/rill.1
    PKG_CONFIG_PATH rill.pc  rill_DIR rill-config.cmake  RILL_TEMPLATES node.sbatch
} {
    glob -directory $given($name) $pattern
}
