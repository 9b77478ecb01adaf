//     check(i < n), proof 0;  if (id < n) f(), proof 1;   =>   if (true) f();   for a launch that proves both
#include "passes/passes.hpp"

namespace bytelift::passes {
namespace {

void applyTo(ir::Function& function, ir::Body& body, const std::vector<bool>& proved) {
    for (const ir::Value value : body) {
        ir::Node& node = function[value];
        if (node.proof >= 0 && node.proof < std::ssize(proved) && proved[node.proof]) node.proof = ir::kAlwaysProved;
        if (node.op == ir::Op::If && node.proof == ir::kAlwaysProved) {
            node.args[0] = function.add({.op = ir::Op::Constant, .type = ir::Type::Bool, .immediate = node.immediate});
        }
        for (ir::Body& nested : node.bodies) applyTo(function, nested, proved);
    }
    std::erase_if(body, [&](ir::Value value) {
        const ir::Node& node = function[value];
        return (node.op == ir::Op::Check || node.op == ir::Op::CheckIndex) && node.proof == ir::kAlwaysProved;
    });
}

}  // namespace

void applyProofs(ir::Function& function, const std::vector<bool>& proved) {
    applyTo(function, function.body, proved);
}

}  // namespace bytelift::passes
