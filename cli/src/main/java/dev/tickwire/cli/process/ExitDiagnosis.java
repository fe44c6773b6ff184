package dev.tickwire.cli.process;

import dev.tickwire.common.Text;
import dev.tickwire.reports.capacity.Bottleneck;
import dev.tickwire.reports.capacity.Cause;
import java.util.regex.Pattern;

/** Explains why a server that the search started has ended. */
public final class ExitDiagnosis {
    /** What Java, Node, Go, .NET, Rust and C++ print when they end for lack of memory. */
    private static final Pattern OUT_OF_MEMORY = Pattern.compile("(?i)out ?of ?memory|memory allocation of|bad_alloc");
    /** SIGKILL, which is how the kernel ends a process that takes too much memory. */
    private static final int KILLED = 137;

    private ExitDiagnosis() {}

    public static Cause of(long exitStatus, String log) {
        return of(exitStatus, log, log);
    }

    /** Reads the log as it was printed, and quotes it only as it may be shown. */
    static Cause of(long exitStatus, String log, String shownLog) {
        if (exitStatus == KILLED || OUT_OF_MEMORY.matcher(log).find()) {
            String how = exitStatus == KILLED
                    ? "was killed, as the kernel does when memory runs out."
                    : "ran out of memory.";
            return new Cause(Bottleneck.SERVER_MEMORY, "the server " + how);
        }
        return new Cause(
                Bottleneck.UNKNOWN,
                "the server exited with status " + exitStatus + " after " + lastLine(shownLog) + ".");
    }

    public static String lastLine(String log) {
        return Text.quoted(log.lines().reduce("", (earlier, last) -> last));
    }
}
