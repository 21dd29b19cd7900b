# Doxygen's input filter: turns a public header's plain comments into Doxygen's.
#
# The first comment describes the file. Any other serves the declarations under it, up to a blank
# line or the next comment, or the one that it stands beside. A struct is shown as it is written.
# Doxygen reports the other bare names, and this filter bare members and enumerators.

function is_private(name) { return name ~ /_$|^(private_|reserved)/ }

function report(what) { print FILENAME ": " what " is not documented" >"/dev/stderr" }

function bare(line) {
    sub(/^ *(\/\*|\*\/|\*) ?/, "", line)
    sub(/ *\*\/$/, "", line)
    return line
}

function escaped(text) {
    gsub(/[\\@<>#%&"]|::|--/, "\\\\&", text)
    while (sub(/`/, "<b>", text)) sub(/`/, "</b>", text)
    return text
}

# An indented paragraph is code.
function describe(text,    lines, n, i, in_code) {
    n = split(text, lines, "\n")
    if (n) print "/// \\details"
    for (i = 1; i < n; i++) {
        if (!in_code && lines[i] ~ /^  / && lines[i - 1] == "") { print "/// \\code"; in_code = 1 }
        if (in_code && lines[i] ~ /^[^ ]/) { print "/// \\endcode\n///"; in_code = 0 }
        print "/// " (in_code ? lines[i] : escaped(lines[i]))
    }
    if (in_code) print "/// \\endcode"
}

function describe_file() {
    print "/// \\file"
    describe(comment)
    print ""
    comment = ""
}

function show(code) {
    gsub(/\n/, "\n/// ", code)
    print "/// \\code\n/// " code "\n/// \\endcode"
}

# Appends lines to $0 until it matches.
function read_until(end,    line) {
    while ($0 !~ end && (getline line) > 0) $0 = $0 "\n" line
}

# A member or an enumerator is also served by a comment of its type that names it.
function is_named(name, text) { return (" " text " ") ~ ("[^a-zA-Z0-9_]" name "[^a-zA-Z0-9_]") }

# A comment beside a member serves the next ones too if it says "these".
function check_members(type,    lines, n, i, name, served, said) {
    said = comment ($0 ~ /RILL_KERNEL_FIELDS/ ? " batch" : "")
    n = split($0, lines, "\n")
    for (i = 2; i < n; i++) if (match(lines[i], /\/\*.*|^ *\* .*/)) said = said substr(lines[i], RSTART)
    for (i = 2; i < n; i++) {
        name = lines[i]
        if (name ~ /^ *(\/\*|\*)/) served = 1
        else if (name ~ /\/\*/) served = name ~ /these/
        else if (!served && name !~ /^ *(RILL_|union|\}|        )/) {
            sub(/(\)\(|[[;]).*/, "", name)
            sub(/.*[ *]/, "", name)
            if (!is_private(name) && !is_named(name, said)) report("member " name " of " type)
        }
    }
}

/^ *\/\* clang-format/ { next }
/^ *\/\*/ {
    read_until("\\*/$")
    n = split($0, lines, "\n")
    comment = ""
    for (i = 1; i <= n; i++) comment = comment bare(lines[i]) "\n"
    if (seen_first++) next
    if (FILENAME ~ /(^|\/)rill\.h$/) { print "/// \\mainpage"; describe(comment); print "" }
    describe_file()
    next
}
/^$/ { comment = "" }

/^typedef struct .*\{/ {
    type = $3
    read_until("\\} " type ";")
    if (is_private(type)) next
    check_members(type)
    if (comment != "") { describe(comment); show($0) }
    print "typedef struct " type " " type ";"
    next
}

/^#pragma omp declare reduction/ { read_until("[^\\\\]$"); describe_file(); next }

# A macro's body is shown unless it is machinery.
/^#define/ {
    read_until("[^\\\\]$")
    match($0, /^#define [A-Za-z0-9_]+/)
    if (is_private(substr($0, 1, RLENGTH))) next
    match($0, /^#define [A-Za-z0-9_]+(\([^)]*\))?/)
    head = substr($0, 1, RLENGTH)
    if ($0 ~ /_\(|rill_k_/) $0 = head
    if ($0 ~ /\n/) {
        if (comment != "") { describe(comment); show($0) }
        print head
        next
    }
}

/^(typedef )?enum .*\{$/ {
    describe(comment)
    of_enum = comment
    comment = ""
    sub(/^typedef /, "")
}
/^\}.*;/ { comment = of_enum; $0 = "};" }

/^(RILL_API|typedef|static|#define|    RILL_[A-Z0-9_]*( = |,|$))/ {
    if (/^[Rt]/) read_until(";")
    if (/^static/) read_until("\n\\}")
    text = comment
    if (match($0, /\/\*.*\*\/$/)) {
        text = text (text == "" ? "" : "\n") bare(substr($0, RSTART)) "\n"
        $0 = substr($0, 1, RSTART - 1)
    }
    if (/^ / && text == "") {
        name = $1
        sub(/,/, "", name)
        if (is_named(name, of_enum)) text = "See above.\n"
        else if (!is_private(name)) report("enumerator " name)
    }
    describe(text)
}
{ print }
