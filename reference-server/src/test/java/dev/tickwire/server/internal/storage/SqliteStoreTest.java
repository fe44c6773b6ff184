package dev.tickwire.server.internal.storage;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tickwire.protocol.Vec3;
import dev.tickwire.protocol.WorldSetup;
import dev.tickwire.server.internal.room.RoomSettings;
import dev.tickwire.server.internal.room.Worlds.Stored;
import dev.tickwire.server.internal.sim.Rule;
import dev.tickwire.server.internal.world.WorldStore.CellChange;
import dev.tickwire.server.internal.world.WorldStore.Changes;
import dev.tickwire.server.internal.world.WorldStore.Place;
import dev.tickwire.server.internal.world.WorldStore.SavedWorld;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteStoreTest {
    private static final Stored HOME = room("#HOME", Set.of("crate", "bäll"));

    @TempDir
    Path folder;

    @Test
    @Rule("BLOCK-4")
    void keepsRoomsEditsAndPlacesInAFolderOfAnyName() throws Exception {
        Path odd = folder.resolve("my worlds?mode=ro #1 100%");
        Stored any = room("ABCDEF", null);
        Stored none = room("#NONE", Set.of());
        var ana = new Place("ana", new Vec3(0.1f, -1e6f, 3), 20, 7);
        var bo = new Place("bo", Vec3.ZERO, 10, -1);
        SqliteStore store = SqliteStore.open(odd);
        store.write(new Changes(HOME, layer(200, 3), List.of(ana, bo, new Place("cy", Vec3.ZERO, 5, -1)), List.of()));
        store.write(new Changes(HOME, List.of(new CellChange(1, 200, 0, 0, true, 7)), List.of(), List.of("cy")));
        store.write(cells(any, List.of()));
        store.write(cells(none, List.of()));
        store.close().join();

        List<SavedWorld> saved = reopen(odd);

        assertThat(saved).extracting(SavedWorld::room).containsExactly(HOME, any, none);
        assertThat(saved.get(0).places()).containsExactly(bo, ana);
        assertThat(saved.get(0).edits().size()).isEqualTo(2);
        assertThat(odd.resolve("worlds.db")).exists();
    }

    @Test
    @Rule("BLOCK-4")
    void aCompletedWriteIsInTheFilesBeforeTheStoreIsClosed() throws Exception {
        assertThat(reopen(crashedStore()).get(0).edits().size()).isEqualTo(100);
    }

    @Test
    void syncsEveryCommit() throws Exception {
        reopen(folder);
        try (Connection database = new StoreFile(folder).openForWriting(Schema.MAX_FILE_BYTES);
                Statement sql = database.createStatement();
                ResultSet row = sql.executeQuery("SELECT * FROM pragma_journal_mode, pragma_synchronous")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1)).isEqualTo("wal");
            assertThat(row.getInt(2)).as("FULL").isEqualTo(2);
        }
    }

    @Test
    void aNewStoreNeverNeedsARollbackJournal() throws Exception {
        Files.writeString(folder.resolve("worlds.db.new-wal"), "left by a crash");

        new StoreFile(folder).createIfMissing();

        assertThat(contents(folder)).containsOnlyKeys("worlds.db");
        try (Connection database = connect(folder);
                Statement sql = database.createStatement();
                ResultSet row = sql.executeQuery("PRAGMA journal_mode")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1)).isEqualTo("wal");
        }
    }

    @Test
    void writesThatArriveTogetherShareACommit() throws Exception {
        SqliteStore store = SqliteStore.open(folder);
        Set<CompletableFuture<Void>> commits = new HashSet<>();
        // Holding the store's monitor keeps its thread away, as a slow commit would.
        synchronized (store) {
            for (int y = 0; y < 50; y++) {
                commits.add(store.write(cells(HOME, layer(y, 1))));
            }
        }
        store.close().join();

        assertThat(commits).hasSize(1);
        assertThat(reopen(folder).get(0).edits().size()).isEqualTo(50);
    }

    @Test
    void aFullStoreRefusesAWholeWriteAndTakesLaterOnesThatFit() throws Exception {
        SqliteStore store = SqliteStore.open(folder, 16L * Schema.PAGE_BYTES);

        assertThat(store.write(cells(HOME, layer(1, 10_000))))
                .failsWithin(30, SECONDS)
                .withThrowableThat()
                .withMessageContaining("SQLITE_FULL");
        assertThat(store.write(cells(HOME, layer(2, 5)))).succeedsWithin(30, SECONDS);
        store.close().join();

        assertThat(store.write(cells(HOME, layer(3, 1)))).isCompletedExceptionally();
        assertThat(reopen(folder))
                .singleElement()
                .satisfies(saved -> assertThat(saved.edits().size()).isEqualTo(5));
    }

    @Test
    void refusesASecondServerUntilTheFirstHasStopped() throws Exception {
        SqliteStore first = SqliteStore.open(folder);

        assertThatThrownBy(() -> SqliteStore.open(folder.resolve(".")))
                .hasMessageContaining("another server is using the data folder");
        assertThat(first.write(cells(HOME, layer(1, 1)))).succeedsWithin(30, SECONDS);
        first.close().join();
        assertThat(reopen(folder)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PRAGMA user_version = 3           | has format 3, newer than this server's 2
            PRAGMA user_version = 0           | is damaged
            PRAGMA application_id = 7         | not a world store
            DROP TABLE players                | is damaged
            UPDATE edits SET y = 512          | an edit is out of range
            UPDATE edits SET block = 256      | an edit is out of range
            UPDATE rooms SET day_length_sec=0 | day_length_sec is out of range
            """)
    void refusesANewerOrWrongStoreAndLeavesItUntouched(String change, String message) throws Exception {
        fill();
        try (Connection database = connect(folder);
                Statement sql = database.createStatement()) {
            sql.execute(change);
        }

        assertRefusedUntouched(folder, message);
    }

    @Test
    void doesNotFoldTheLogIntoANewerStoreThatCrashed() throws Exception {
        fill();
        Path crashed;
        try (Connection database = connect(folder);
                Statement sql = database.createStatement()) {
            sql.execute("PRAGMA user_version = 9");
            crashed = copyOfFiles();
        }

        assertRefusedUntouched(crashed, "has format 9");
    }

    @ParameterizedTest
    @CsvSource({"cut, 0", "cut, 50", "cut, 8192", "cut, 40000", "scribble, 0", "scribble, 4096", "scribble, 32768"})
    void refusesADamagedFileAndLeavesItUntouched(String harm, long offset) throws Exception {
        fill();
        try (var file = new RandomAccessFile(folder.resolve("worlds.db").toFile(), "rw")) {
            if (harm.equals("cut")) {
                file.setLength(offset);
            } else {
                file.seek(offset);
                file.writeBytes("scribble".repeat(64));
            }
        }

        assertRefusedUntouched(folder, "is damaged");
    }

    @Test
    void refusesAStoreThatItCouldOnlyRead() throws Exception {
        fill();
        Path file = folder.resolve("worlds.db");
        assumeTrue(file.toFile().setReadOnly() && !Files.isWritable(file), "this user may write any file");

        assertRefusedUntouched(folder, "may not be written");
    }

    @Test
    void refusesALogWithoutItsFile() throws Exception {
        Path crashed = crashedStore();
        Files.delete(crashed.resolve("worlds.db"));

        assertRefusedUntouched(crashed, "the file is missing");
    }

    @Test
    void refusesAnOversizeFileAndAFileForAFolder() throws Exception {
        Path huge = folder.resolve("worlds.db");
        try (var file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength(Schema.MAX_FILE_BYTES + 1);
        }

        assertThatThrownBy(() -> SqliteStore.open(folder)).hasMessageContaining("larger than the limit of 2 GiB");
        assertThatThrownBy(() -> SqliteStore.open(huge)).hasMessageContaining("it is a file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"the server's backup", "SQLite's .backup", "a copy from before the start", "another store"})
    void refusesACopyBesideTheLogOfACrashAndOpensItWithout(String kind) throws Exception {
        fill();
        Path copy = folder.resolve("copy.db");
        if (kind.equals("a copy from before the start")) {
            Files.copy(folder.resolve("worlds.db"), copy);
        } else if (kind.equals("another store")) {
            SqliteStore other = SqliteStore.open(folder.resolve("other"));
            other.write(cells(HOME, layer(200, 3_000)));
            other.close().join();
            Files.move(folder.resolve("other/worlds.db"), copy);
        }
        SqliteStore store = SqliteStore.open(folder);
        store.write(cells(HOME, layer(200, 1))).join();
        if (kind.equals("the server's backup")) {
            store.backUpTo(copy);
        } else if (kind.equals("SQLite's .backup")) {
            try (Connection database = connect(folder);
                    Statement sql = database.createStatement()) {
                sql.executeUpdate("backup to " + copy);
            }
        }
        store.write(cells(HOME, layer(201, 1))).join();
        Path crashed = copyOfFiles();
        store.close().join();
        Files.copy(copy, crashed.resolve("worlds.db"), StandardCopyOption.REPLACE_EXISTING);

        assertRefusedUntouched(crashed, "does not belong with the write-ahead log");
        Files.delete(crashed.resolve("worlds.db-wal"));
        assertThat(reopen(crashed).get(0).edits().size()).isEqualTo(3_000);
    }

    @Test
    void opensAfterACrashWhenAReaderHeldUpItsCheckpoints() throws Exception {
        SqliteStore store = SqliteStore.open(folder);
        store.write(cells(HOME, layer(0, 1))).join();
        Path crashed;
        try (Connection reader = connect(folder);
                Statement sql = reader.createStatement()) {
            sql.execute("BEGIN");
            sql.execute("SELECT count(*) FROM edits");
            for (int y = 1; y < 30; y++) {
                store.write(cells(HOME, layer(y, 1))).join();
            }
            crashed = copyOfFiles();
        }
        store.close().join();

        assertThat(reopen(crashed).get(0).edits().size()).isEqualTo(30);
    }

    @Test
    void aBackupEndsAndIsWholeWhilePeopleBuild() throws Exception {
        fill();
        SqliteStore store = SqliteStore.open(folder);
        Path copy = Files.createDirectory(folder.resolve("copy"));
        var backedUp = new AtomicBoolean();
        var firstCommit = new CompletableFuture<Void>();
        CompletableFuture<Void> building = CompletableFuture.runAsync(() -> {
            for (int commit = 0; !backedUp.get(); commit++) {
                store.write(cells(HOME, layer(1 + commit % 200, 100))).join();
                firstCommit.complete(null);
            }
        });
        try {
            CompletableFuture.anyOf(firstCommit, building).join();
            store.backUpTo(copy.resolve("worlds.db"));
        } finally {
            backedUp.set(true);
        }
        building.join();
        store.close().join();

        long edits = reopen(copy).get(0).edits().size();
        assertThat(edits).isGreaterThanOrEqualTo(3_100);
        assertThat(edits % 100).as("edits of a commit that was cut in two").isZero();
    }

    @Test
    void aSmallStoreKeepsASmallLog() throws Exception {
        SqliteStore store = SqliteStore.open(folder);
        for (int commit = 0; commit < 60; commit++) {
            store.write(cells(HOME, layer(commit, 1))).join();
            assertThat(Files.size(folder.resolve("worlds.db-wal"))).isLessThan(160 << 10);
        }
        store.close().join();
    }

    @Test
    void aDeletedRoomLeavesNothingToALaterOneOfItsCode() throws Exception {
        fill();
        SqliteStore store = SqliteStore.open(folder);
        store.delete("#HOME");
        store.write(cells(room("#HOME", Set.of()), layer(1, 2)));
        store.close().join();

        assertThat(reopen(folder)).singleElement().satisfies(saved -> {
            assertThat(saved.edits().size()).isEqualTo(2);
            assertThat(saved.room().settings().templates()).isEmpty();
        });
    }

    private static void assertRefusedUntouched(Path data, String message) throws IOException {
        Map<String, String> before = contents(data);
        // Twice, since a refusal must also let go of the folder.
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> SqliteStore.open(data))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining(message)
                    .hasMessageContaining("it was left as it is");
        }
        assertThat(contents(data)).isEqualTo(before);
    }

    private static Map<String, String> contents(Path data) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(data)) {
            for (Path file : files.toList()) {
                byte[] bytes = Files.readAllBytes(file);
                contents.put(file.getFileName().toString(), bytes.length + " bytes, " + Arrays.hashCode(bytes));
            }
        }
        return contents;
    }

    private Path crashedStore() throws Exception {
        SqliteStore store = SqliteStore.open(folder);
        store.write(cells(HOME, layer(200, 100))).join();
        Path crashed = copyOfFiles();
        store.close().join();
        return crashed;
    }

    /** What a crash would leave behind now. */
    private Path copyOfFiles() throws IOException {
        Path copy = Files.createDirectory(folder.resolve("crashed"));
        for (String name : List.of("worlds.db", "worlds.db-wal", "worlds.lock")) {
            Files.copy(folder.resolve(name), copy.resolve(name));
        }
        return copy;
    }

    private void fill() throws StoreException {
        SqliteStore store = SqliteStore.open(folder);
        store.write(cells(HOME, layer(200, 3_000)));
        store.close().join();
    }

    private static Connection connect(Path data) throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + data.resolve("worlds.db"));
    }

    private static List<SavedWorld> reopen(Path data) throws StoreException {
        SqliteStore store = SqliteStore.open(data);
        store.close().join();
        return store.saved();
    }

    private static Stored room(String code, Set<String> templates) {
        return new Stored(
                new RoomSettings(code, "Höme 🏠", 12, true, false, false, templates, true),
                new WorldSetup(0xFFFF_FFFFL, true, 90L, true),
                7);
    }

    private static Changes cells(Stored room, List<CellChange> cells) {
        return new Changes(room, cells, List.of(), List.of());
    }

    private static List<CellChange> layer(int y, int count) {
        return IntStream.range(0, count)
                .mapToObj(x -> new CellChange(x, y, 0, 255, false, 7))
                .toList();
    }
}
