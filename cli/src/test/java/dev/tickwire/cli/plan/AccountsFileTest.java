package dev.tickwire.cli.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tickwire.bots.Account;
import dev.tickwire.common.BadInputException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class AccountsFileTest {
    private static final String CLEAN = "name,key,auth\nZoë,007,secret\nbo,,\n";
    private static final List<Account> ACCOUNTS =
            List.of(new Account("Zoë", "007", "secret"), new Account("bo", null, null));

    @TempDir
    Path folder;

    static Stream<Arguments> savedForms() {
        return Stream.of(
                argumentSet("clean", CLEAN),
                argumentSet("BOM and CRLF", "\uFEFF" + CLEAN.replace("\n", "\r\n")),
                argumentSet("semicolons", CLEAN.replace(',', ';')),
                argumentSet("a separator line", "sep=;\n" + CLEAN.replace(',', ';')),
                argumentSet("spaces", CLEAN.replace(",", " ,\u00A0")),
                argumentSet("header case", CLEAN.replace("name,key,auth", " Name ,KEY,Auth:")),
                argumentSet("other headings", CLEAN.replace("name,key,auth", "User Name,player_key,Token")),
                argumentSet("empty rows", "\n" + CLEAN.replace("\n", "\n\n,,\n  \n")),
                argumentSet("a title", "The \"QA\" accounts, 2\nName,export 7,\n,,\n" + CLEAN),
                argumentSet("a title with an open quote", "\"Accounts\n" + CLEAN),
                argumentSet("quotes", "\"name\",\"key\",\"auth\"\n\"Zoë\", \"007\",\"secret\"\n\"bo\",\"\",\"\""),
                argumentSet("another order", "auth,key,name,\nsecret,007,Zoë,\n,,bo,"),
                argumentSet("comments", CLEAN.replace("bo", "# staging\n# cy,\"1,2\n\"# eu, us\",,\n// old\nbo")),
                argumentSet(
                        "a comment about columns",
                        "# name, key and auth of testers\n" + CLEAN.replace("name,key,auth", "user,player key,token")),
                argumentSet(
                        "a comment that lists columns",
                        "# name, auth, key\n" + CLEAN.replace("name,key,auth", "user,player key,token")),
                argumentSet("a header in a comment", "# " + CLEAN),
                argumentSet("Markdown", "| name | key | auth |\n|:---|---:|---|\n| Zoë | 007 | secret |\n| bo | | |\n"),
                argumentSet(
                        "psql", " name | key | auth\n------+-----+-----\n Zoë | 007 | secret\n bo | | \n(2 rows)\n"),
                argumentSet(
                        "mysql",
                        "+--+--+\n|name|key|auth|\n+--+--+\n|Zoë|007|secret|\n|bo|||\n+--+--+\n2 rows in set (0.00 sec)"),
                argumentSet("a short row", CLEAN.replace("bo,,", "bo")),
                argumentSet("two files joined", CLEAN.replace("bo", "\uFEFFname,key,auth\nbo")),
                argumentSet("accents apart", CLEAN.replace("ë", "e\u0308")));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void givesTheCleanFilesResult(String text) throws IOException {
        assertThat(read(text, UTF_8)).isEqualTo(ACCOUNTS);
    }

    @Test
    void readsExcelsUnicodeText() throws IOException {
        assertThat(read("\uFEFF" + CLEAN.replace(',', '\t').replace("\n", "\r\n"), UTF_16LE))
                .isEqualTo(ACCOUNTS);
    }

    @Test
    void leavesASecretAsItIsWritten() throws IOException {
        assertThat(read("name,auth\nana,e\u0308;1", UTF_8)).containsExactly(new Account("ana", null, "e\u0308;1"));
        assertThat(read("name,auth\na,\" pw \"\nb, \"\u00A0p\"\"w\t\"\nc,\"pw\r\n\"\nd,#pw", UTF_8))
                .map(Account::auth)
                .containsExactly(" pw ", "\u00A0p\"w\t", "pw", "#pw");
    }

    @Test
    void keepsFurtherColumns() throws IOException {
        assertThat(read("name,Notes,level\nana,\"a,\n# b\",3", UTF_8))
                .containsExactly(new Account("ana", null, null, Map.of("Notes", "a,\n# b", "level", "3")));
    }

    @Test
    void aDialectFileMayUseAnyColumn() throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "Username,Password\nana,pw");

        assertThat(AccountsFile.read(file, Set.of("username", "password"), false))
                .containsExactly(new Account("ana", null, null, Map.of("username", "ana", "password", "pw")));
        assertThatThrownBy(() -> AccountsFile.read(file, Set.of("username"), false))
                .hasMessageContaining("'Password' looks like a login");
        assertThatThrownBy(() -> AccountsFile.read(file, Set.of("password", "level"), false))
                .hasMessageContaining("line 1: the dialect file uses $account.level");

        Files.writeString(file, "email,password\na@example.org,pw");
        assertThat(AccountsFile.read(file, Set.of("email", "password"), false))
                .map(Account::name)
                .containsExactly("bot1");
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("", "line 1: the file is empty"),
                arguments("ana,k,secret\n", "line 1: there is no header; start with the line name,key,auth"),
                arguments("name,key\n\n", "there is no account under the header"),
                arguments("title\nname,auht\nana,secret", "line 2: unknown column 'auht'; did you mean 'auth'?"),
                arguments("name,Key,KEY\nana,1,2", "line 1: columns 2 and 3 could both be 'key'"),
                arguments("key,auth\n1,secret", "line 2: this account has no name"),
                arguments(
                        "name,note\n1,\"a\nb\"\n\nana,secret,more",
                        "line 5: the row has 3 values, but the header has 2"),
                arguments("name,auth\nana;secret", "line 2: the row is not split by the header's separator"),
                arguments("name,auth\nana,1\nbo,\"secret\ncy,2", "line 3: a quoted value does not end"),
                arguments("name,auth\nbo,\"secret\n" + "cy,2\n".repeat(20_000), "line 2: a quoted value does not end"),
                arguments("name,auth\nbo,\"secret\ncy,2\"", "line 2: the auth runs over several lines"),
                arguments(
                        "username,password\nana,secret",
                        "line 1: the column 'password' looks like a login, but nothing uses it; head it 'auth'"),
                arguments("Name,export 7\nuser,API key\nana,secret", "line 2: the column 'API key' looks like a login"),
                arguments("name,auth\n#ana,secret", "line 2: this could be a comment or a row"),
                arguments("name,auth\nana,secret\nExported on Monday", "line 3: this could be a note or a row"),
                arguments(
                        "name,auth\nana,secret\ntoken,user\nsecret,bo",
                        "line 3: this looks like a header, and so does line 1"),
                arguments("name,auth,level\nana,secret,3\nTotal,,3", "line 3: this looks like a row of totals"),
                arguments("name,auth\n\u001B[32mana,secret", "line 2: the name has a control character"),
                arguments("name,auth\nana,#N/A", "line 2: the auth is a spreadsheet's error"),
                arguments("name,auth\nana,NULL", "line 2: the auth is a NULL, a placeholder or a formula"),
                arguments("name,key\nana,\\N", "line 2: the key is a NULL"),
                arguments("name,auth\nana,${TOKEN}", "line 2: the auth is a NULL, a placeholder"),
                arguments("name,key\nana,=\"007\"", "line 2: the key is a NULL, a placeholder or a formula"),
                arguments("name,auth\nana,secret\n...", "line 3: this could be a note or a row"),
                arguments("name,key\na,AaAa\nb,BBBB\nc,AaBB\nd,BBBB", "line 5: this key is also on line 3"),
                arguments("name,key\nana,secret\nbo,secret", "line 3: this key is also on line 2"),
                arguments("name,key\nana," + "secret".repeat(11), "line 2: the key is over 64 bytes"),
                arguments("name,key\nana,1.23457E+15", "line 2: a spreadsheet has rounded the key"),
                arguments("name\n" + ",".repeat(1 << 20), "line 2: the line is over 16384 characters"),
                arguments(CLEAN, "line 2: this text is not in UTF-8"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("faults")
    void namesFileLineAndCause(String text, String message) {
        assertThatThrownBy(() -> read(text, ISO_8859_1))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(folder.resolve("a.csv").toString())
                .hasMessageContaining(message)
                .hasMessageNotContainingAny("\n", "secret");
    }

    @Test
    void aRunKeepsNoMoreOfALongFileThanItCanUse() {
        List<Account> all = Collections.nCopies(1_000_000, ACCOUNTS.get(0));

        assertThat(Stream.of(16, 250_000)
                        .map(players -> AccountsFile.forRun(all, players).size()))
                .containsExactly(100_000, 250_000);
        assertThat(AccountsFile.forRun(ACCOUNTS, 16)).isEqualTo(ACCOUNTS);
    }

    @Test
    void refusesAHugeFileUnread() throws IOException {
        Path file = folder.resolve("huge.csv");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength((64 << 20) + 1);
        }
        assertThatThrownBy(() -> AccountsFile.read(file, Set.of(), true))
                .hasMessageContaining("over the limit of 64 MiB");
    }

    private List<Account> read(String text, Charset charset) throws IOException {
        return AccountsFile.read(Files.writeString(folder.resolve("a.csv"), text, charset), Set.of(), true);
    }
}
