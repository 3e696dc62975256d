#include "audit/network_loss.hpp"

#include <cmath>

#include "fit/network_fit.hpp"
#include "fit/risks.hpp"

namespace wasserfit {

JointLoss joint_loss_of(const Subject& subject) {
  const Model& model = subject.model();
  const Index outputs = model.outputs();
  const Index rows = subject.weights().size();
  const OutputLoss loss = output_loss_for(subject.options(), outputs, subject.has_rivals());
  const auto scores = as_vector(subject.scores()).reshaped(outputs, rows);
  const auto losses_for = [&](const OutputLoss& function, const Eigen::MatrixXd& signs) {
    Eigen::MatrixXd copy = scores;
    Vector losses(copy.size() / function.outputs());
    function.evaluate(losses.size(), copy.data(), signs.data(), losses.data());
    return losses;
  };
  const auto of_classes = [&](const auto& class_of) {
    return losses_for(loss, Eigen::MatrixXd::NullaryExpr(outputs, rows, [&](Index k, Index i) {
                        return k == class_of(i) ? 1.0 : -1.0;
                      }));
  };

  JointLoss joint{};
  if (model.multi_label) {
    const Eigen::MatrixXd signs =
        2 * as_vector(subject.data().targets).reshaped(outputs, rows).array() - 1;
    const OutputLoss single = output_loss_for(subject.options(), 1, false);
    joint.losses = losses_for(loss, signs);
    joint.after_flips = losses_for(single, signs)
                            .cwiseMax(losses_for(single, -signs))
                            .reshaped(outputs, rows)
                            .colwise()
                            .sum();
  } else {
    joint.after_flips = joint.losses =
        of_classes([&](Index i) { return static_cast<Index>(subject.targets()[i]); });
    for (Index k = 0; k < outputs && subject.options().label_cost < infinity; ++k)
      joint.after_flips = joint.after_flips.cwiseMax(of_classes([k](Index) { return k; }));
  }
  // The cross-entropy's gradient mixes the differences between the true class's weights and the
  // others'.
  joint.slope = loss.kind() == OutputLoss::Kind::softmax
                    ? subject.largest_rival_size()
                    : make_loss(subject.options().loss)->lipschitz() * subject.summed_size();
  return joint;
}

}  // namespace wasserfit
