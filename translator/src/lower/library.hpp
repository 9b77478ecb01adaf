// Calls of the arithmetic in library/java/dev/bytelift/library/Soft*.java.
//
// A pass only declares the methods that it calls, so that later passes leave their code alone. `linkLibrary` then
// gives them their bodies.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ir/copier.hpp"

namespace bytelift::lower {

class LibraryCalls {
public:
    /// Replaces each function of the module, and its kernel, by what `rewrite` makes of it.
    static void rewriteAll(ir::Module& module,
                           const std::function<ir::Function(const ir::Function&, LibraryCalls&)>& rewrite);

    /// `method` is named as in "SoftDoubles.add". Longs stand for doubles.
    ir::Value call(ir::Builder& build, const std::string& method, ir::Type result, const ir::Values& args);

    /// What `node` gives if its operands, and its result unless it compares, are doubles that longs hold.
    ir::Value onDoubles(ir::Builder& build, const ir::Node& node, const ir::Values& args);
    /// The same for floats, exact even where they are denormal.
    ir::Value onFloats(ir::Builder& build, const ir::Node& node, const ir::Values& args);

private:
    explicit LibraryCalls(const ir::Module& module) : module_(module) {}

    ir::Value compare(ir::Builder& build, const std::string& method, const ir::Node& node, ir::Values args);

    const ir::Module& module_;
    std::vector<ir::Function> declared_;  ///< Numbered from the end of the module's functions.
};

/// `add(a, i, x)` on elements of `type` becomes a loop that computes the new value and swaps it in. Min and max do too.
ir::Function expandAtomics(const ir::Function& function, ir::Type type);

}  // namespace bytelift::lower
