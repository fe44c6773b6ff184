package dev.tickwire.reports.result;

import dev.tickwire.reports.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * A line chart, drawn as SVG. A value that is NaN leaves a gap, and a line without values is left out. Its x positions are
 * percentages, so it fits any width while its labels keep their size.
 */
public final class Chart {
    private static final int HEIGHT = 220;
    private static final int COLOURS = 6;
    private static final int MOST_TICKS_ON_A_PHONE = 5;
    private static final int TOP = 16;
    private static final int BOTTOM = HEIGHT - 24;
    private static final int MOST_TOOLTIPS = 90;
    /** A limit far above all values would flatten them. */
    private static final int FURTHEST_LIMIT = 4;

    public record Point(double x, double y) {}

    /** The number chooses the colour, so that a name has the same colour in charts that were given the same lines. */
    private record Line(int number, String name, List<Point> points) {}

    private record Mark(Point at, String style, String label) {}

    private final String title;
    private final Axis xAxis;
    private final DoubleFunction<String> yLabel;
    private final List<Line> lines = new ArrayList<>();
    private final List<Mark> marks = new ArrayList<>();
    private boolean wide;
    private int linesGiven;
    private double limit = Double.NaN;
    private String limitLabel = "";
    private double shadedFrom;
    private double shadedTo;
    private double lowestTop;
    private double highestTop = Double.POSITIVE_INFINITY;

    public Chart(String title, Axis xAxis, DoubleFunction<String> yLabel) {
        this.title = title;
        this.xAxis = xAxis;
        this.yLabel = yLabel;
    }

    /** Returns the charts that have anything to show, side by side. */
    public static Html grid(List<Chart> charts) {
        List<Html> drawn = charts.stream()
                .filter(chart -> !chart.lines.isEmpty())
                .map(Chart::html)
                .toList();
        return drawn.isEmpty() ? Html.NONE : Html.of("div.charts", drawn);
    }

    public <T> Chart line(String name, List<T> items, ToDoubleFunction<T> x, ToDoubleFunction<T> y) {
        List<Point> points = items.stream()
                .map(item -> new Point(x.applyAsDouble(item), y.applyAsDouble(item)))
                .toList();
        if (points.stream().anyMatch(point -> Double.isFinite(point.y))) {
            lines.add(new Line(linesGiven, name, points));
        }
        linesGiven++;
        return this;
    }

    /** Adds a dot in the colour of a verdict. */
    public Chart mark(double x, double y, Verdict verdict, String label) {
        if (Double.isFinite(y)) {
            marks.add(new Mark(new Point(x, y), verdict.toString(), label));
        }
        return this;
    }

    public Chart limit(double value, String label) {
        limit = value;
        limitLabel = label;
        return this;
    }

    /** Shades the part of the x axis that was measured. */
    public Chart hold(double from, double to) {
        shadedFrom = from;
        shadedTo = to;
        return this;
    }

    /** Keeps the y axis from ending below a value, so that small counts get whole ticks. */
    public Chart reaching(double top) {
        lowestTop = top;
        return this;
    }

    /** Draws values far above this one at the top edge, and says so. */
    public Chart clippedAt(double top) {
        highestTop = top;
        return this;
    }

    public Chart wide() {
        wide = true;
        return this;
    }

    private Html html() {
        double highest = Stream.concat(
                        lines.stream().flatMap(line -> line.points.stream()),
                        marks.stream().map(Mark::at))
                .mapToDouble(Point::y)
                .filter(Double::isFinite)
                .reduce(lowestTop, Math::max);
        boolean showsLimit = limit > 0 && limit <= highest * FURTHEST_LIMIT;
        Axis yAxis = Axis.upTo(Math.min(highestTop, showsLimit ? Math.max(highest, limit * 1.05) : highest), yLabel);
        List<Html> drawing = frame(yAxis);
        if (highest > yAxis.max()) {
            drawing.add(text("end", "100%", TOP - 7, "off the scale, up to " + yLabel.apply(highest)));
        }
        if (showsLimit) {
            drawing.add(across("limit", y(yAxis, limit)));
            drawing.add(text("limit.end", "99%", y(yAxis, limit) - 5, limitLabel));
        }
        List<Html> legend = new ArrayList<>();
        List<Html> paths = new ArrayList<>();
        for (Line line : lines) {
            // The first line is drawn last, so that it stays in sight where lines coincide.
            boolean isDot = line.points.stream()
                            .filter(point -> Double.isFinite(point.y))
                            .count()
                    == 1;
            paths.add(
                    0,
                    Html.with(
                            "path" + (isDot ? ".dot" : dashes(line)),
                            Map.of("style", colour(line), "d", path(line, yAxis))));
            legend.add(Html.with("span" + dashes(line), Map.of("style", colour(line)), line.name));
        }
        drawing.add(Html.with("svg", Map.of("viewBox", "0 0 1000 " + HEIGHT, "preserveAspectRatio", "none"), paths));
        drawing.addAll(tooltips());
        marks.forEach(mark -> drawing.add(Html.with(
                "circle." + mark.style,
                Map.of("cx", percent(mark.at.x), "cy", y(yAxis, mark.at.y), "r", 4.5),
                Html.of("title", mark.label))));
        return Html.of(
                wide ? "figure.wide" : "figure",
                Html.of("figcaption", Html.of("b", title), Html.of("div.legend", legend)),
                Html.with("svg", Map.of("height", HEIGHT, "role", "img", "aria-label", title), drawing));
    }

    /** After the style sheet's colours, each hue is a golden angle from the last, which keeps any number of them apart. */
    private static String colour(Line line) {
        return "--tone:"
                + (line.number < COLOURS
                        ? "var(--s" + line.number + ")"
                        : "oklch(64% .16 " + Math.round(line.number * 137.5) % 360 + ")");
    }

    private static String dashes(Line line) {
        return List.of("", ".dashed", ".dotted").get(line.number / COLOURS % 3);
    }

    private List<Html> frame(Axis yAxis) {
        List<Html> frame = new ArrayList<>();
        if (shadedTo > shadedFrom) {
            frame.add(column("hold", shadedFrom, shadedTo, ""));
            frame.add(text("start", percent(shadedFrom), TOP - 5, "hold"));
        }
        for (double tick : yAxis.ticks()) {
            frame.add(across("grid", y(yAxis, tick)));
            frame.add(text("end", "-8", y(yAxis, tick) + 4, yLabel.apply(tick).replace(".0 ", " ")));
        }
        List<Double> ticks = xAxis.ticks();
        for (int i = 0; i < ticks.size(); i++) {
            String style = ticks.size() > MOST_TICKS_ON_A_PHONE && i % 2 == 1 ? "middle.minor" : "middle";
            frame.add(
                    text(style, percent(ticks.get(i)), HEIGHT - 6, xAxis.label().apply(ticks.get(i))));
        }
        return frame;
    }

    private String path(Line line, Axis yAxis) {
        StringBuilder path = new StringBuilder();
        boolean drawing = false;
        for (Point point : line.points) {
            if (Double.isFinite(point.y)) {
                // A round cap turns the empty first stroke into a dot, so that a lone value shows.
                path.append(drawing ? "L" : "M").append(x(point.x)).append(' ').append(y(yAxis, point.y));
                path.append(drawing ? "" : "h0");
            }
            drawing = Double.isFinite(point.y);
        }
        return path.toString();
    }

    /** Invisible columns, whose titles a browser shows under the pointer. */
    private List<Html> tooltips() {
        NavigableMap<Double, String> texts = new TreeMap<>();
        for (Line line : lines) {
            line.points.stream()
                    .filter(point -> Double.isFinite(point.y))
                    .forEach(point ->
                            texts.merge(point.x, "\n" + line.name + ": " + yLabel.apply(point.y), String::concat));
        }
        List<Double> xs = List.copyOf(texts.keySet());
        int stride = (xs.size() + MOST_TOOLTIPS - 1) / MOST_TOOLTIPS;
        List<Html> columns = new ArrayList<>();
        for (int i = 0; i < xs.size(); i += stride) {
            double at = xs.get(i);
            double from = i == 0 ? 0 : (xs.get(i - stride) + at) / 2;
            double to = i + stride < xs.size() ? (at + xs.get(i + stride)) / 2 : xAxis.max();
            columns.add(column("tip", from, to, Html.of("title", xAxis.label().apply(at) + texts.get(at))));
        }
        return columns;
    }

    private Html column(String style, double from, double to, Object content) {
        return Html.with(
                "rect." + style,
                Map.of(
                        "x",
                        percent(from),
                        "y",
                        TOP,
                        "width",
                        Figures.plain((x(to) - x(from)) / 10) + "%",
                        "height",
                        BOTTOM - TOP),
                content);
    }

    private Html across(String style, double y) {
        return Html.with("line." + style, Map.of("x1", 0, "x2", "100%", "y1", y, "y2", y));
    }

    private static Html text(String style, String x, double y, String text) {
        return Html.with("text." + style, Map.of("x", x, "y", tenths(y)), text);
    }

    /** Returns a position in thousandths of the width. */
    private double x(double value) {
        return tenths(1000 * Math.max(0, Math.min(1, value / xAxis.max())));
    }

    private String percent(double value) {
        return Figures.plain(x(value) / 10) + "%";
    }

    private static double y(Axis axis, double value) {
        return tenths(BOTTOM - (BOTTOM - TOP) * Math.min(1, value / axis.max()));
    }

    private static double tenths(double value) {
        return Math.round(value * 10) / 10.0;
    }
}
