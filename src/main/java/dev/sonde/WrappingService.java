package dev.sonde;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Wraps each piece of work and leaves all else, futures included, to the original service. */
final class WrappingService implements ExecutorService {
    private final ExecutorService service;

    WrappingService(ExecutorService service) {
        this.service = service;
    }

    private static <T> List<Callable<T>> wrapAll(Collection<? extends Callable<T>> tasks) {
        return tasks.stream().map(Sonde::wrapCallable).toList();
    }

    @Override
    public void execute(Runnable task) {
        service.execute(Sonde.wrap(task));
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return service.submit(Sonde.wrapCallable(task));
    }

    @Override
    public <T> Future<T> submit(Runnable task, T result) {
        return service.submit(Sonde.wrap(task), result);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return service.submit(Sonde.wrap(task));
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return service.invokeAll(wrapAll(tasks));
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return service.invokeAll(wrapAll(tasks), timeout, unit);
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        return service.invokeAny(wrapAll(tasks));
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return service.invokeAny(wrapAll(tasks), timeout, unit);
    }

    @Override
    public void shutdown() {
        service.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return service.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return service.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return service.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return service.awaitTermination(timeout, unit);
    }

    /** The common pool, for one, closes in a way of its own. */
    @Override
    public void close() {
        service.close();
    }
}
