package dev.tickwire.cli.plan;

import dev.tickwire.bots.Account;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.Text;
import dev.tickwire.common.files.CsvColumns;
import dev.tickwire.common.files.CsvFile;
import dev.tickwire.common.files.CsvRow;
import dev.tickwire.common.files.Names;
import dev.tickwire.protocol.support.Texts;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads the CSV file of {@code --accounts}: a name for each bot, and perhaps its key, its login and further columns. */
public final class AccountsFile {
    private static final int MAX_ACCOUNTS = 1_000_000;
    private static final int LEAST_KEPT = 100_000;
    private static final int MAX_COLUMNS = 64;
    private static final int MAX_NAME_BYTES = 256;
    private static final int MAX_KEY_BYTES = 64; // HELLO-4
    private static final int MAX_AUTH_BYTES = 4096;

    private static final List<String> OWN = List.of("name", "key", "auth");
    private static final Map<String, List<String>> ALIASES = Map.of(
            "name", List.of("user", "user name", "player", "player name"),
            "key", List.of("player key"),
            "auth", List.of("token", "auth token"));
    private static final List<String> USUAL_LOGINS =
            List.of("password", "passwd", "pass", "pwd", "pw", "secret", "jwt", "api key", "access token");
    private static final Pattern LOGIN = Pattern.compile(
            "(?iu).*(pass.?(w|phrase|code)|credential|kennwort|mot de passe|contraseña|senha|пароль|密码|パスワード).*"
                    + "|.*(secret|token|jwt|bearer|cookie|ticket|pwd|authori[sz]ation|(api|access|session|private).?key)\\W*"
                    + "|((user|login|account).?)?(pass|pw|pin|auth|login|session)(.?(id|code))?\\W*");

    /** What a spreadsheet leaves of a long run of digits, such as {@code 1.23457E+15}. */
    private static final Pattern ROUNDED_NUMBER = Pattern.compile("\\d([.,]\\d+)?E\\+\\d+");

    private static final Pattern FAILED_FORMULA = Pattern.compile("#(N/A|REF!|NAME\\?|VALUE!|DIV/0!)");

    /** A database's word for no value, a template's placeholder, or the formula that keeps a spreadsheet's zeros. */
    private static final Pattern STAND_IN =
            Pattern.compile("NULL|null|\\\\N|\\$\\{[A-Z_][A-Z_0-9]++}|\\{\\{ ?[a-z_.]{3,}+ ?}}|=\"\\d++\"");

    private static final Pattern TOTAL = Pattern.compile("(?i)((grand |sub-?)?totals?|summe|gesamt)(\\h*:.*)?");

    private final CsvFile csv;
    private final Set<String> used;

    /** The file's columns that are kept beside name, key and auth, and where each stands in a row. */
    private final Map<String, Integer> kept = new LinkedHashMap<>();

    private final PackedAccounts accounts;
    private final IntStream.Builder lines = IntStream.builder();

    /** For each key, its hash and then its account's index: a map of a million keys would take 100 MB. */
    private final LongStream.Builder keys = LongStream.builder();

    private AccountsFile(Path file, Set<String> usedColumns, boolean usesAuth) {
        used = usedColumns;
        List<String> wanted =
                Stream.concat(OWN.stream(), used.stream()).distinct().toList();
        csv = CsvFile.open(file, new CsvColumns(wanted, ALIASES, USUAL_LOGINS));
        List<String> headings = csv.headings();
        for (String column : used) {
            Integer position = csv.positions().get(column);
            if (position == null) {
                throw csv.error("the dialect file uses $account." + column + ", but there is no such column; "
                        + Names.suggest(column, headings)
                                .map(near -> "did it mean " + Text.quoted(near) + "?")
                                .orElse("add it"));
            }
            kept.put(column, position);
        }
        for (int i = 0; i < headings.size(); i++) {
            if (!headings.get(i).isEmpty() && !csv.positions().containsValue(i)) {
                kept.putIfAbsent(headings.get(i), i);
            }
        }
        if (kept.size() > MAX_COLUMNS) {
            throw csv.error("there are over " + MAX_COLUMNS + " further columns; keep those that the run needs");
        }
        checkLogins(usesAuth);
        Map<String, Integer> packed = new HashMap<>();
        kept.keySet().forEach(column -> packed.put(column, OWN.size() + packed.size()));
        accounts = new PackedAccounts(packed);
    }

    /**
     * Returns at least one account, in the file's order, or throws a {@link BadInputException}. The list makes each
     * account when it is asked for, so a copy of a long one takes far more memory.
     *
     * @param usedColumns those that a dialect file uses as {@code $account.COLUMN}; they are kept under that spelling
     * @param usesAuth whether the game sends the {@code auth} column
     */
    public static List<Account> read(Path file, Set<String> usedColumns, boolean usesAuth) {
        AccountsFile reader = new AccountsFile(file, usedColumns, usesAuth);
        reader.csv.readRows(reader::add);
        if (reader.accounts.isEmpty()) {
            throw new BadInputException(
                    Text.line(file + ": there is no account under the header; add a row for each player"));
        }
        reader.checkKeysDiffer();
        return reader.accounts;
    }

    /** Returns the accounts that a run keeps in memory: one for each player, and spare ones up to 100,000 in all. */
    public static List<Account> forRun(List<Account> all, int players) {
        return all.subList(0, Math.min(all.size(), Math.max(players, LEAST_KEPT)));
    }

    /** Without their own logins the bots would all share one, or have none, and the run could still pass. */
    private void checkLogins(boolean usesAuth) {
        List<String> headings = csv.headings();
        Integer auth = csv.positions().get("auth");
        Set<Integer> sent = used.stream().map(csv.positions()::get).collect(Collectors.toCollection(HashSet::new));
        if (usesAuth && auth != null) {
            sent.add(auth);
        }
        List<Integer> logins = IntStream.range(0, headings.size())
                .filter(i -> LOGIN.matcher(headings.get(i)).matches())
                .boxed()
                .toList();
        for (Integer position : logins) {
            if (!sent.contains(position)) {
                BadInputException unused = csv.error("the column " + Text.quoted(headings.get(position))
                        + " looks like a login, but nothing uses it; "
                        + (usesAuth && auth == null ? "head it 'auth', " : "")
                        + "use it in a dialect file as ${account." + headings.get(position) + "}, or remove it");
                if (!position.equals(auth) && logins.stream().noneMatch(sent::contains)) {
                    throw unused;
                }
                LoggerFactory.getLogger(AccountsFile.class).warn("{}", unused.getMessage());
            }
        }
    }

    private void add(CsvRow row) {
        if (accounts.size() == MAX_ACCOUNTS) {
            throw row.error("there are over " + MAX_ACCOUNTS + " accounts; keep those that the run needs");
        }
        String key = cell(row, "key", MAX_KEY_BYTES);
        List<String> values = new ArrayList<>(List.of(name(row), key, cell(row, "auth", MAX_AUTH_BYTES)));
        kept.forEach((column, position) -> values.add(
                used.contains(column)
                        ? cell(row, column, Integer.MAX_VALUE)
                        : row.cells().get(position)));
        if (!key.isEmpty()) {
            keys.add((long) key.hashCode() << Integer.SIZE | accounts.size());
        }
        lines.add(row.line());
        accounts.append(values);
    }

    private String name(CsvRow row) {
        // A game that logs in by e-mail address needs no names, but the reports do.
        if (!used.isEmpty() && !csv.positions().containsKey("name")) {
            return "bot" + (accounts.size() + 1);
        }
        String name = cell(row, "name", MAX_NAME_BYTES).strip();
        if (name.isEmpty()) {
            throw row.error("this account has no name; give it one, in a column headed 'name'");
        }
        if (name.chars().anyMatch(Character::isISOControl)) {
            throw row.error("the name has a control character, such as a terminal's colour code; remove it");
        }
        if (TOTAL.matcher(name).matches()
                && row.cells().stream()
                                .filter(cell -> cell.chars().anyMatch(Character::isLetter))
                                .count()
                        == 1) {
            throw row.error("this looks like a row of totals; remove it, or rename the player");
        }
        return Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    /** Returns the cell as it is, less a final line end. */
    private String cell(CsvRow row, String column, int maxBytes) {
        Integer position = csv.positions().get(column);
        String whole = position == null ? "" : row.decoded(position);
        String cell = whole.endsWith("\n") ? whole.substring(0, whole.length() - 1) : whole;
        if (cell.contains("\n")) {
            throw row.error("the " + column + " runs over several lines; check for a quote that is not closed");
        } else if (Texts.utf8Length(cell) > maxBytes) {
            throw row.error(
                    "the " + column + " is over " + maxBytes + " bytes; shorten it, or check the columns' order");
        } else if (ROUNDED_NUMBER.matcher(cell).matches()) {
            throw row.error("a spreadsheet has rounded the " + column
                    + " as a number; format that column as text, and enter it again");
        } else if (FAILED_FORMULA.matcher(cell).matches()) {
            throw row.error("the " + column + " is a spreadsheet's error; mend the formula, and save the file again");
        } else if (STAND_IN.matcher(cell).matches()
                && (column.equals("key") || LOGIN.matcher(column).matches())) {
            throw row.error("the " + column
                    + " is a NULL, a placeholder or a formula; write the value itself, or leave it empty");
        }
        return cell;
    }

    /** Of two players with one key, one would push the other out of a persistent room (BLOCK-4). */
    private void checkKeysDiffer() {
        long[] sorted = keys.build().sorted().toArray();
        int[] lineOf = lines.build().toArray();
        Map<@Nullable String, Integer> alike = new HashMap<>();
        for (int i = 1; i < sorted.length; i++) {
            if (sorted[i] >> Integer.SIZE != sorted[i - 1] >> Integer.SIZE) {
                alike = alike.isEmpty() ? alike : new HashMap<>();
                continue;
            }
            alike.put(accounts.get((int) sorted[i - 1]).key(), lineOf[(int) sorted[i - 1]]);
            Integer earlier = alike.get(accounts.get((int) sorted[i]).key());
            if (earlier != null) {
                throw csv.error(
                        lineOf[(int) sorted[i]],
                        "this key is also on line " + earlier + "; give each player its own, or none");
            }
        }
    }
}
