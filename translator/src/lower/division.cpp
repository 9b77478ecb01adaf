//     a / b, on floats   =>   SoftFloats.divide(a, b)
//     a / 49f            =>   SoftFloats.divideByConstant(a, 49f, 1 / 49f)
#include "lower/library.hpp"
#include "lower/lower.hpp"

namespace bytelift::lower {
namespace {

using ir::Node;
using ir::Op;
using ir::Type;
using ir::Value;
using ir::Values;

class DivisionCorrector : public ir::Copier {
public:
    DivisionCorrector(const ir::Function& function, LibraryCalls& library)
        : Copier(function, false), library_(library) {}

private:
    bool rewrite(Value value) override {
        const Node& node = old()[value];
        const bool isRoot =
            node.op == Op::InverseSqrt || (node.op == Op::Builtin && node.as<ir::Builtin>() == ir::Builtin::Sqrt);
        if (node.type != Type::Float || (node.op != Op::Divide && !isRoot)) return copyNode(value);
        Values args = lookUp(node.args);
        const float divisor = isRoot ? 0 : ir::asFloat(build().constantOf(args[1]).value_or(0));
        if (divisor >= 0x1p-20F && divisor <= 0x1p40F) {
            args.push_back(build().constant(Type::Float, ir::bitsOf(1 / divisor)));
            define(value, library_.call(build(), "SoftFloats.divideByConstant", Type::Float, args));
        } else {
            define(value, library_.onFloats(build(), node, args));
        }
        return true;
    }

    LibraryCalls& library_;
};

}  // namespace

void correctDivision(ir::Module& module) {
    LibraryCalls::rewriteAll(module, [](const ir::Function& function, LibraryCalls& library) {
        return DivisionCorrector(function, library).run();
    });
}

}  // namespace bytelift::lower
