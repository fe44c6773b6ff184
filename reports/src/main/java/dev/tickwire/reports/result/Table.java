package dev.tickwire.reports.result;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table on a page. A column whose heading starts with {@code #} holds figures, and is set flush right. On a narrow screen each row wraps, and each cell carries its own heading. */
public final class Table {
    private final List<String> headings;
    private final List<Html> rows = new ArrayList<>();

    public Table(String... headings) {
        this(List.of(headings));
    }

    public Table(List<String> headings) {
        this.headings = List.copyOf(headings);
    }

    public Table row(Object... cells) {
        rows.add(Html.of(
                "tr", IntStream.range(0, cells.length).mapToObj(i -> Html.with(cell("td", i), label(i), cells[i]))));
        return this;
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    public Html html() {
        if (isEmpty()) {
            return Html.NONE;
        }
        Stream<Html> heads = IntStream.range(0, headings.size()).mapToObj(i -> Html.of(cell("th", i), heading(i)));
        boolean hasHeadings =
                IntStream.range(0, headings.size()).anyMatch(i -> !heading(i).isEmpty());
        Html head = hasHeadings ? Html.of("thead", Html.of("tr", heads)) : Html.NONE;
        return Html.of("div.table", Html.of("table", head, Html.of("tbody", rows)));
    }

    private String heading(int column) {
        return headings.get(column).replaceFirst("^#", "");
    }

    /** The first column says what a row is, and needs no label unless it is a figure. */
    private Map<String, String> label(int column) {
        boolean namesTheRow = column == 0 && !headings.get(column).startsWith("#");
        return namesTheRow || heading(column).isEmpty() ? Map.of() : Map.of("data-label", heading(column));
    }

    private String cell(String tag, int column) {
        return headings.get(column).startsWith("#") ? tag + ".figure" : tag;
    }
}
