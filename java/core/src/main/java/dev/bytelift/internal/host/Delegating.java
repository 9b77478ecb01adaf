package dev.bytelift.internal.host;

/** A receiver that only runs another object's code. Each class of that object gets translations of its own. */
public interface Delegating {
    Class<?> delegateClass();
}
