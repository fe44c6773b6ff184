package dev.tickwire.cli;

import dev.tickwire.cli.capacity.CapacityCommand;
import dev.tickwire.cli.common.Converters;
import dev.tickwire.cli.common.OutGuard;
import dev.tickwire.cli.common.Relaunch;
import dev.tickwire.cli.common.StandardStreams;
import dev.tickwire.cli.common.Version;
import dev.tickwire.cli.conform.ConformCommand;
import dev.tickwire.cli.draft.DraftCommand;
import dev.tickwire.cli.init.InitCommand;
import dev.tickwire.cli.inspect.InspectCommand;
import dev.tickwire.cli.kubernetes.WorkerCommand;
import dev.tickwire.cli.load.BotsCommand;
import dev.tickwire.cli.load.LoadCommand;
import dev.tickwire.cli.load.TryCommand;
import dev.tickwire.cli.report.ReportCommand;
import dev.tickwire.cli.serve.DiscoverCommand;
import dev.tickwire.cli.serve.ServeCommand;
import dev.tickwire.common.BadInputException;
import dev.tickwire.common.ChildCommand;
import dev.tickwire.common.Environment;
import dev.tickwire.common.HeapWatch;
import dev.tickwire.common.NoVerdictException;
import dev.tickwire.common.SecretArguments;
import dev.tickwire.common.Secrets;
import dev.tickwire.common.Text;
import dev.tickwire.reports.Verdict;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code tickwire} command: finds the subcommand, and turns every error into one line and an exit status. */
@Command(
        name = "tickwire",
        description = "Load testing and protocol conformance for real-time multiplayer games.",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        scope = ScopeType.INHERIT,
        usageHelpAutoWidth = true,
        subcommands = {
            InitCommand.class,
            LoadCommand.class,
            TryCommand.class,
            BotsCommand.class,
            ConformCommand.class,
            CapacityCommand.class,
            DraftCommand.class,
            InspectCommand.class,
            ServeCommand.class,
            DiscoverCommand.class,
            ReportCommand.class,
            WorkerCommand.class
        })
public final class Main {
    private static final int WRONG_USAGE = 2;

    private static final String NO_SUCH_NAME =
            "in this locale, Java can open only files whose names are ASCII. Set LC_ALL=C.UTF-8";

    private Main() {}

    public static void main(String[] args) {
        // Netty would otherwise take a stack trace for one buffer in 128, to look for leaks that the tests rule out.
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
        // The JDK's TLS, which serves some kinds of key, refuses a name with an underscore. The server needs no name.
        System.getProperties().putIfAbsent("jdk.tls.server.disableExtensions", "server_name");
        String[] arguments = Environment.arguments(args);
        SecretArguments.register(List.of(arguments));
        // Before anything slow, such as building the parser, in which the process may be killed.
        OutGuard guard = new OutGuard(List.of(arguments));
        try {
            guard.claim();
        } catch (BadInputException refusal) {
            // The command tries again, and then says so.
        }
        // A program that calls this method must not be started a second time.
        if (StackWalker.getInstance().walk(Stream::count) == 1) {
            Relaunch.withOwnOptions(List.of(arguments), guard::letGo);
        }
        guard.watchProcess();
        Guarded command = new Guarded();
        StandardStreams.install(command);
        System.exit(command.execute(guard, arguments));
    }

    /** Returns the whole command, ready to execute. */
    public static CommandLine commandLine() {
        return new Guarded();
    }

    /** Runs each command line under an {@link OutGuard}, which learns of every error. */
    private static final class Guarded extends CommandLine {
        private OutGuard guard = new OutGuard(List.of());

        Guarded() {
            super(new Main());
            Converters.register(this)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    // The default strategy would bring back the streams of this moment, which hide no secrets.
                    .setExecutionStrategy(parsed -> new RunLast().execute(parsed))
                    .setParameterExceptionHandler((error, args) -> end(wrongUsage(error), WRONG_USAGE))
                    .setExecutionExceptionHandler((error, command, parsed) -> failed(error));
        }

        @Override
        public int execute(String... arguments) {
            return execute(new OutGuard(List.of(arguments)), arguments);
        }

        int execute(OutGuard own, String... arguments) {
            guard = own;
            try (own) {
                return claimAndExecute(arguments);
            }
        }

        /** Picocli lets an {@link Error} through, and the JVM would then exit with 1, which blames what was tested. */
        private int claimAndExecute(String... arguments) {
            try {
                guard.claim();
                guard.started();
                return super.execute(arguments);
            } catch (BadInputException | VirtualMachineError | LinkageError | AssertionError error) {
                return failed(error);
            }
        }

        private int failed(Throwable error) {
            HeapWatch.endIfExhausted(error);
            boolean misused = error instanceof BadInputException || error instanceof InvalidPathException;
            int status = end(explain(error), misused ? WRONG_USAGE : Verdict.INVALID.exitStatus());
            if (System.getenv("TICKWIRE_DEBUG") != null) {
                error.printStackTrace(getErr());
            }
            return status;
        }

        private int end(String reason, int status) {
            getErr().println("tickwire: " + reason);
            if (status == WRONG_USAGE) {
                guard.refused(reason);
            } else {
                guard.failed(reason);
            }
            return status;
        }
    }

    private static String wrongUsage(ParameterException error) {
        CommandLine command = error.getCommandLine();
        String fix = "See `" + command.getCommandSpec().qualifiedName() + " --help`.";
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            fix = "Did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?";
        }
        String cause = error.getCause() instanceof InvalidPathException
                ? NO_SUCH_NAME
                : Secrets.maskUrls(String.valueOf(error.getMessage())).replaceFirst("\\.$", "");
        if (error instanceof UnmatchedArgumentException unmatched) {
            // They may be meant for a server.
            List<String> words = new ArrayList<>(unmatched.getUnmatched());
            // One of our own options, typed with one dash, is no secret.
            words.removeIf(word -> command.getCommandSpec().optionsMap().containsKey("-" + word));
            if (unmatched.isUnknownOption()) {
                words.add(0, "program");
            }
            cause = new ChildCommand(words).hideIn(cause);
        }
        return cause + ". " + fix;
    }

    private static String explain(Throwable error) {
        if (error instanceof InvalidPathException) {
            return NO_SUCH_NAME + ".";
        }
        if (error instanceof BadInputException
                || error instanceof NoVerdictException
                || error instanceof UncheckedIOException) {
            return String.valueOf(error.getMessage());
        }
        return error instanceof OutOfMemoryError
                ? "out of memory (" + error.getMessage() + "). Give Java more, as with JAVA_OPTS=-Xmx2g or java -Xmx2g."
                : "internal error: " + Text.line(error.toString()) + ". TICKWIRE_DEBUG=1 shows where.";
    }
}
