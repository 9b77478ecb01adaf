package com.aparapi.annotation;

/** Marks an API that may change. */
public @interface Experimental {
}
