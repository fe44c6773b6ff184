package dev.tickwire.common.files;

import dev.tickwire.common.BadInputException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Reads a CSV file of at most 64 MiB, as spreadsheets save it. No error shows a cell, which may be a secret. */
public final class CsvFile {
    private static final Pattern PADDING = Pattern.compile("^[\\p{Z}\\s]++|(?<![\\p{Z}\\s])[\\p{Z}\\s]++\\z");
    private static final Pattern COMMENTED_OUT = Pattern.compile("\\h*+(#|//)");
    private static final Pattern PROSE = Pattern.compile("[\\h:…]|\\.{3}");

    private final Path file;
    private final CsvLines lines;
    private final CsvHeader header;
    private final Map<String, Integer> positions;

    private CsvFile(Path file, CsvColumns columns) {
        this.file = file;
        this.lines = new CsvLines(file);
        this.header = CsvHeader.find(file, lines, columns);
        this.positions = header.positions();
    }

    /**
     * Finds the header.
     *
     * @throws BadInputException if the file cannot be read, or has no header that can be read in only one way
     */
    public static CsvFile open(Path file, CsvColumns columns) {
        return new CsvFile(file, columns);
    }

    public List<String> headings() {
        return header.cells;
    }

    /** The index of each wanted column that the file has. */
    public Map<String, Integer> positions() {
        return Collections.unmodifiableMap(positions);
    }

    /** An error about the header, led by the file and the line. */
    public BadInputException error(String causeAndFix) {
        return header.place.error(causeAndFix);
    }

    /** An error about the row that starts on this line. */
    public BadInputException error(int line, String causeAndFix) {
        return new Place(file, line).error(causeAndFix);
    }

    /**
     * Hands over each row under the header that has something in a wanted column. Call it once.
     *
     * @throws BadInputException if a row could be read in two ways
     */
    public void readRows(Consumer<CsvRow> rows) {
        while (lines.place().line() < header.place.line()) {
            lines.next();
        }
        RowFeed feed = new RowFeed();
        Place place = header.place;
        try (CSVParser parser = CSVParser.parse(feed, CsvHeader.format(header.separator))) {
            Iterator<CSVRecord> records = parser.iterator();
            for (String line = lines.next(); line != null; line = lines.next()) {
                place = lines.place();
                if (!CsvLines.isCommentOrDecoration(line)) {
                    feed.start(line);
                    List<String> cells =
                            records.next().stream().map(feed::withoutPadding).toList();
                    if (isData(cells, line, place)) {
                        rows.accept(new CsvRow(place, fitted(cells)));
                    }
                }
            }
        } catch (IOException | UncheckedIOException e) {
            throw place.error(
                    "a quoted value does not end at a separator; close it, and write a quote inside it as \"\"");
        }
    }

    private boolean isData(List<String> row, String line, Place place) {
        int width = header.cells.size();
        List<String> filled = row.stream().filter(cell -> !cell.isBlank()).toList();
        // A spreadsheet puts quotes and separators around a comment. Files that were joined each bring their header.
        if (filled.isEmpty()
                || (width > 1 && filled.size() == 1 && CsvLines.isCommentOrDecoration(filled.get(0)))
                || header.isRepeatedBy(row)) {
            return false;
        }
        if (COMMENTED_OUT.matcher(line).lookingAt()) {
            throw place.error(
                    "this could be a comment or a row; put a space after the # or //, or quotes around the first value");
        }
        if (row.stream().skip(width).anyMatch(cell -> !cell.isBlank())) {
            throw place.error("the row has " + row.size() + " values, but the header has " + width
                    + "; put quotes around a value that contains the separator");
        }
        if (width > 1 && row.size() == 1 && row.get(0).chars().anyMatch(c -> CsvHeader.SEPARATORS.contains((char) c))) {
            throw place.error("the row is not split by the header's separator; use the same one on every line");
        }
        if (width > 1 && row.size() == 1 && PROSE.matcher(row.get(0)).find()) {
            throw place.error("this could be a note or a row; start it with '# ', or end it with the separator");
        }
        if (header.isRivalledBy(row)) {
            throw place.error(
                    "this looks like a header, and so does line " + header.place.line() + "; keep one of the two");
        }
        return positions.values().stream()
                .anyMatch(
                        position -> position < row.size() && !row.get(position).isBlank());
    }

    private List<String> fitted(List<String> row) {
        return IntStream.range(0, header.cells.size())
                .mapToObj(i -> i < row.size() ? row.get(i) : "")
                .toList();
    }

    static String trim(String cell) {
        boolean plain =
                !cell.isEmpty() && isVisibleAscii(cell.charAt(0)) && isVisibleAscii(cell.charAt(cell.length() - 1));
        return plain ? cell : PADDING.matcher(cell).replaceAll("");
    }

    private static boolean isVisibleAscii(char c) {
        return c > ' ' && c <= '~';
    }

    /** Gives the parser one row's line, and further lines only when it asks for them, as it does inside quotes. */
    private final class RowFeed extends Reader {
        private final StringBuilder row = new StringBuilder();
        private int given;

        void start(String line) {
            row.setLength(0);
            row.append(line).append('\n');
            given = 0;
        }

        /** The parser trims only plain spaces, and does not tell which cells had quotes. */
        String withoutPadding(String cell) {
            String trimmed = trim(cell);
            return trimmed.length() == cell.length() || row.indexOf('"' + cell.replace("\"", "\"\"") + '"') >= 0
                    ? cell
                    : trimmed;
        }

        @Override
        public int read(char[] into, int offset, int length) {
            if (given == row.length()) {
                String line = row.length() > CsvLines.MAX_ROW ? null : lines.next();
                if (line == null) {
                    return -1;
                }
                row.append(line).append('\n');
            }
            int count = Math.min(length, row.length() - given);
            row.getChars(given, given + count, into, offset);
            given += count;
            return count;
        }

        @Override
        public void close() {}
    }
}
