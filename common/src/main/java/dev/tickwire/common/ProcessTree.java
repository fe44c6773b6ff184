package dev.tickwire.common;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A child process with all that it starts, so that none is left behind. On Linux it leads a session of its own, by which
 * even the orphans of a crashed process are found, and which keeps the terminal's Ctrl-C from it. A {@link Watchdog}
 * ends it if this process is killed.
 */
public final class ProcessTree {
    private static final Set<ProcessTree> RUNNING = ConcurrentHashMap.newKeySet();
    private static final int SESSION_FIELD = 3;
    private static final int KILL_ROUNDS = 200;

    /** Asks the root and its session to stop, and kills what is left after 2 s. */
    private static final String END_SESSION = """
            signal() {
              for stat in /proc/[0-9]*/stat; do
                read -r line <"$stat" || continue
                set -- "$1" ${line##*) }
                [ "$5" = "$target" ] && kill -s "$1" "${line%% *}"
              done
              kill -s "$1" "$target"
            }
            signal TERM; sleep 2; signal KILL
            """;

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(tree -> tree.kill(List.of()))));
    }

    private final Process root;
    private final Watchdog watchdog;

    private ProcessTree(Process root, Watchdog watchdog) {
        this.root = root;
        this.watchdog = watchdog;
    }

    /** Starts the builder's command; the exception's message says why that failed. */
    public static ProcessTree start(ProcessBuilder builder) throws IOException {
        Stream<String> changed = builder.environment().entrySet().stream()
                .filter(variable -> !variable.getValue().equals(System.getenv(variable.getKey())))
                .map(Map.Entry::getValue);
        if (!Stream.concat(builder.command().stream(), changed).allMatch(Environment::canPassOn)) {
            throw new IOException("in this locale, Java can pass only ASCII text to a program; set LC_ALL=C.UTF-8");
        }
        Optional<Path> setsid = setsid();
        if (setsid.isPresent()) {
            String name = builder.command().get(0);
            if (program(name).isEmpty()) {
                throw new IOException("'" + name + "' is not found, or is not executable");
            }
            builder.command(Stream.concat(Stream.of(setsid.get().toString()), builder.command().stream())
                    .toList());
        }
        var watchdog = new Watchdog(END_SESSION);
        try {
            var tree = new ProcessTree(builder.start(), watchdog);
            RUNNING.add(tree);
            watchdog.guard(Long.toString(tree.root.pid()));
            return tree;
        } catch (IOException e) {
            watchdog.close();
            throw e;
        }
    }

    static Optional<Path> setsid() {
        return Files.exists(Path.of("/proc/self/stat")) ? program("setsid") : Optional.empty();
    }

    public Process root() {
        return root;
    }

    /** Ends the root's standard input, gives it some time to exit, then kills all that is left. */
    public void stop(Duration timeToExit) {
        List<ProcessHandle> descendants = root.descendants().toList();
        // Closing waits for a write in progress, which a process that hangs never lets finish.
        Threads.daemon("close-input", this::closeInput).start();
        Threads.await(() -> root.waitFor(timeToExit.toMillis(), TimeUnit.MILLISECONDS));
        kill(descendants);
        RUNNING.remove(this);
    }

    /** Kills all of it at once, as a crash would. */
    public void kill() {
        kill(List.of());
        RUNNING.remove(this);
    }

    private void closeInput() {
        try {
            root.getOutputStream().close();
        } catch (IOException gone) {
            // It has exited already.
        }
    }

    private void kill(List<ProcessHandle> seenEarlier) {
        Stream.of(seenEarlier.stream(), root.descendants(), Stream.of(root.toHandle()))
                .flatMap(Function.identity())
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
        for (int round = 0; round < KILL_ROUNDS; round++) {
            List<ProcessHandle> left =
                    ProcessHandle.allProcesses().filter(this::runsInSession).toList();
            if (left.isEmpty()) {
                break;
            }
            left.forEach(ProcessHandle::destroyForcibly);
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        watchdog.close();
    }

    private boolean runsInSession(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", SESSION_FIELD + 2);
            return !fields[0].equals("Z") && fields[SESSION_FIELD].equals(Long.toString(root.pid()));
        } catch (IOException | IndexOutOfBoundsException goneOrNotLinux) {
            return false;
        }
    }

    static Optional<Path> program(String name) {
        Stream<String> folders = name.contains("/")
                ? Stream.of("")
                : Arrays.stream(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1));
        try {
            return folders.map(folder -> Path.of(folder).resolve(name))
                    .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                    .findFirst();
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }
}
