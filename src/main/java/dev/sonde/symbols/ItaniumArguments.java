package dev.sonde.symbols;

/** Skips the template arguments of the Itanium C++ ABI, and the expressions in them. */
final class ItaniumArguments {
    static final String OPERATORS = " nw=~new na=~new[] dl=~delete da=~delete[] aw=~co_await ps=+ ng=- ad=& de=* pl=+"
            + " mi=- ml=* dv=/ rm=% an=& or=| eo=^ aS== pL=+= mI=-= mL=*= dV=/= rM=%= aN=&= oR=|= eO=^= ls=<< rs=>>"
            + " lS=<<= rS=>>= eq=== ne=!= lt=< gt=> le=<= ge=>= ss=<=> nt=! aa=&& oo=|| pp=++ mm=-- cm=, pm=->*"
            + " pt=-> cl=() ix=[] qu=? ";

    private final ItaniumNames in;

    /** Older GCCs put no E after the scope in {@code A::b}. Only a failed reading tells the two forms apart. */
    private final boolean oldScopes;

    ItaniumArguments(ItaniumNames in, boolean oldScopes) {
        this.in = in;
        this.oldScopes = oldScopes;
    }

    boolean skipAny() {
        boolean any = in.eat("I");
        if (any) {
            skipToEnd();
        }
        return any;
    }

    private void skipToEnd() {
        while (!in.eat("E")) {
            skipOne();
        }
    }

    /** Also passes what may stand among arguments and types: a constraint, or a template parameter's declaration. */
    void skipOne() {
        in.enter();
        if (in.eat("X")) {
            expressionsToEnd();
        } else if (in.sees("L") || in.eat("Q")) {
            expression();
        } else if (in.eat("J") || in.eat("I") || in.eat("Tt")) {
            skipToEnd();
        } else if (in.eat("Tk")) {
            in.name();
        } else if (!in.eat("Ty") && !in.eat("Tp") && !in.eat("Tn")) {
            in.type();
        }
        in.leave();
    }

    void expressionsToEnd() {
        while (!in.eat("E")) {
            expression();
        }
    }

    void expression() {
        in.enter();
        in.eat("gs");
        if (in.eat("L")) {
            literal();
        } else if (in.eat("T")) {
            in.parameterNumber();
            skipAny();
        } else if (in.seesDigit()) {
            unresolved();
        } else if (in.eat("u")) {
            in.identifier();
            skipToEnd();
        } else {
            operation(in.take(2));
        }
        in.leave();
    }

    private void literal() {
        if (in.eat("_Z") || in.eat("Z")) {
            in.enclosedEntity();
        } else {
            in.type();
            in.until('E');
        }
    }

    private void operation(String code) {
        if (code.equals("fL") && in.seesDigit()) {
            in.until('_');
            return;
        }
        for (char operand : operands(code).toCharArray()) {
            switch (operand) {
                case 'e' -> expression();
                case 't' -> in.type();
                case 'o' -> in.operator();
                case 'i' -> in.identifier();
                case 'a' -> skipAny();
                case 'A' -> skipToEnd();
                case '*' -> expressionsToEnd();
                case '_' -> in.until('_');
                case 's' -> scoped();
                case 'n' -> allocation();
                default -> cast();
            }
        }
    }

    /** What follows a code, in the letters of {@link #operation}. */
    private String operands(String code) {
        return switch (code) {
            case "ps", "ng", "ad", "de", "co", "nt", "dl", "da", "aw", "sz", "az", "te", "nx", "sZ", "sp", "tw" -> "e";
            case "pp", "mm" -> {
                in.eat("_");
                yield "e";
            }
            case "dt", "ds", "dx" -> "ee";
            case "qu", "dX" -> "eee";
            case "st", "at", "ti" -> "t";
            case "dc", "sc", "cc", "rc" -> "te";
            case "cl", "il" -> "*";
            case "tl" -> "t*";
            case "di" -> "ie";
            case "fl", "fr" -> "oe";
            case "fL", "fR" -> "oee";
            case "fp" -> in.eat("T") ? "" : "_";
            case "on" -> "oa";
            case "dn" -> in.seesDigit() ? "ia" : "t";
            case "sP" -> "A";
            case "sr" -> "s";
            case "nw", "na" -> "n";
            case "cv" -> "tc";
            case "tr" -> "";
            default -> {
                in.lookUp(OPERATORS, code);
                yield "ee";
            }
        };
    }

    private void scoped() {
        if (in.seesDigit() && !oldScopes) {
            while (!in.eat("E")) {
                unresolved();
            }
        } else {
            in.type();
        }
        expression();
    }

    private void unresolved() {
        in.identifier();
        skipAny();
    }

    private void allocation() {
        while (!in.eat("_")) {
            expression();
        }
        in.type();
        if (in.eat("pi") || in.eat("il") || in.sees("E")) {
            expressionsToEnd();
        }
    }

    private void cast() {
        if (in.eat("_")) {
            expressionsToEnd();
        } else {
            expression();
        }
    }
}
