package dev.tickwire.reports.compare;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Text;
import dev.tickwire.reports.Verdict;
import dev.tickwire.reports.load.LoadResult;
import dev.tickwire.reports.result.Chart;
import dev.tickwire.reports.result.Html;
import dev.tickwire.reports.result.Json;
import dev.tickwire.reports.result.Page;
import dev.tickwire.reports.result.Result;
import dev.tickwire.reports.result.ResultFiles;
import dev.tickwire.reports.result.RunInfo;
import dev.tickwire.reports.result.StoredResult;
import dev.tickwire.reports.result.Table;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** Two load runs, or two capacity searches, side by side. It fails if the new one has regressed. */
public final class RunComparison implements Result {
    private final RunInfo run;
    private final Path base;
    private final Path now;
    private final Sheet sheet;

    /**
     * Compares two results, each a {@code result.json} or its folder.
     *
     * @param run describes the comparison itself
     * @throws BadInputException if one cannot be read, or they are not of one kind
     */
    public RunComparison(Path base, Path now, Tolerance tolerance, RunInfo run) {
        this.base = base;
        this.now = now;
        this.run = run;
        StoredResult before = StoredResult.read(base);
        StoredResult after = StoredResult.read(now);
        if (!before.kind().equals(after.kind()) || !List.of("load", "capacity").contains(before.kind())) {
            throw new BadInputException("cannot compare a " + Text.quoted(before.kind()) + " result with a "
                    + Text.quoted(after.kind()) + " result. Name two load runs, or two capacity searches.");
        }
        sheet = before.kind().equals("load")
                ? LoadSheet.of(LoadResult.read(base), LoadResult.read(now), tolerance)
                : CapacitySheet.of(before, after, tolerance);
    }

    @Override
    public Verdict verdict() {
        return sheet.verdict();
    }

    @Override
    public String summary() {
        return (sheet.names.isEmpty() ? "" : Text.line(sheet.names) + "\n") + sheet.summary("base", "new");
    }

    @Override
    public Path writeTo(Path folder) {
        return ResultFiles.write(folder, json(), sheet.junit("tickwire.compare"), page(folder), summary());
    }

    private ObjectNode json() {
        ObjectNode root = Json.result("compare", verdict(), run)
                .put("base", base.toString())
                .put("new", now.toString());
        return sheet.addTo(root);
    }

    private Page page(Path folder) {
        Table facts = new Table("", "Base", "New").row("result", link(folder, base), link(folder, now));
        sheet.facts.forEach(fact -> facts.row(fact.name().replaceFirst("^the ", ""), fact.base(), fact.now()));
        return sheet.page("comparison")
                .section("Figures", sheet.rule, sheet.table("Base", "New"), Chart.grid(sheet.charts))
                .section("The two runs", sheet.names, facts.html())
                .about(run, Map.of());
    }

    static Object link(Path folder, Path result) {
        return link(folder, result, result.toString());
    }

    /** Returns a run's name, linked to its page. The link is relative, so it still works when the folders are moved together. */
    static Object link(Path folder, Path result, String name) {
        Path from = folder.toAbsolutePath().normalize();
        Path named = result.toAbsolutePath().normalize();
        Path page = Files.isDirectory(named) ? named.resolve(ResultFiles.PAGE) : named.resolveSibling(ResultFiles.PAGE);
        boolean isItsOwn = Files.isDirectory(named) || named.endsWith(ResultFiles.JSON);
        if (!isItsOwn || !Files.isRegularFile(page) || !Objects.equals(from.getRoot(), page.getRoot())) {
            return name;
        }
        StringJoiner href = new StringJoiner("/");
        from.relativize(page)
                .forEach(part -> href.add(URLEncoder.encode(part.toString(), StandardCharsets.UTF_8)
                        .replace("+", "%20")));
        return Html.with("a", Map.of("href", href), name);
    }
}
