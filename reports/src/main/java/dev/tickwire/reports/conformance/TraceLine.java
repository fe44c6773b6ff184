package dev.tickwire.reports.conformance;

import dev.tickwire.common.Text;
import dev.tickwire.reports.result.Html;
import dev.tickwire.reports.result.Table;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One thing that happened in a case, or to a bot.
 *
 * @param atMs milliseconds since the case or the run began
 * @param who the connection or channel, such as {@code ana} or {@code adapter}
 * @param text the decoded message, or a remark
 * @param hex the payload's bytes in hex; empty if there are none
 */
public record TraceLine(double atMs, String who, Direction direction, String text, String hex) {

    /** Which way a line went, as the suite saw it. */
    public enum Direction {
        /** From the suite to the peer under test. */
        SENT("->"),
        /** From the peer under test to the suite. */
        RECEIVED("<-"),
        /** No traffic: a connection opened or closed, or the case remarks on something. */
        NOTE("--");

        final String arrow;

        Direction(String arrow) {
            this.arrow = arrow;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Returns the line as a terminal shows it, with its bytes on a second line. */
    @Override
    public String toString() {
        String head = String.format(Locale.ROOT, "%9.1f ms  %-8s %s ", atMs, Text.line(who), direction.arrow);
        return head + Text.line(text) + (hex.isEmpty() ? "" : "\n" + " ".repeat(head.length()) + Text.line(hex));
    }

    /** Returns a trace as a page shows it. */
    public static Html table(List<TraceLine> lines) {
        Table table = new Table("#", "", "", "");
        lines.forEach(line -> table.row(
                String.format(Locale.ROOT, "%.1f ms", line.atMs),
                line.who,
                arrow(line.direction),
                List.of(Html.of("code", line.text), line.hex.isEmpty() ? "" : bytes(line.hex))));
        return table.html();
    }

    /** An excerpt has the byte that matters in brackets. */
    private static Html bytes(String hex) {
        return Html.of(
                "p.hex",
                Stream.of(hex.split("(?=\\[)|(?<=])", -1))
                        .map(part -> part.startsWith("[") ? Html.of("mark", part) : part));
    }

    private static String arrow(Direction direction) {
        return switch (direction) {
            case SENT -> "→";
            case RECEIVED -> "←";
            case NOTE -> "·";
        };
    }
}
